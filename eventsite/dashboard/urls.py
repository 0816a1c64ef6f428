"""Every page's address, under the least role that may open it."""

from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, path
from django.views.i18n import set_language

from eventsite.accounts.roles import Role, guarded
from eventsite.dashboard.views import (
    briefing,
    collectors,
    counts,
    downloads,
    evaluation,
    event,
    feeds,
    filters,
    labelling,
    official,
    overview,
    region,
    sign_in,
    stories,
    subscriptions,
    triage,
)
from eventsite.dashboard.views.settings import (
    areas,
    imports,
    jobs,
    keywords,
    people,
    previews,
    set_up,
    thresholds,
    tokens,
    trusted,
    uploads,
)
from eventsite.models import Job, Subscription

_VIEWER = [
    path("language/", login_not_required(set_language), name="set_language"),
    path("", overview.overview, name="overview"),
    path("areas/<int:area_set>.json", overview.area_shapes, name="area_shapes"),
    path("areas/find/", overview.find_areas, name="find_areas"),
    path("places/outline/", overview.place_outline, name="place_outline"),
    path("events/<int:event_id>/", event.event_page, name="event"),
    path("events/<int:event_id>/posts/", event.posts, name="event_posts"),
    path("events/<int:event_id>/brief/", event.brief, name="brief"),
    path("stories/<int:story_id>/", stories.story_page, name="story"),
    path("briefing/", briefing.page, name="briefing"),
    path("briefing/file/", briefing.download, name="download_briefing"),
    path("counts/", counts.areas_by_day, name="heat_map"),
    path("counts/series/", counts.series, name="series"),
    path("counts/official/", official.series_list, name="official_list"),
    path("counts/official/<int:series_id>/", official.series_page, name="official_series"),
    path("export/", downloads.events, name="export_events"),
    path("events/<int:event_id>/export/", downloads.event, name="export_event"),
    path("events/<int:event_id>/posts/export/", downloads.posts, name="export_event_posts"),
    path("password/", sign_in.ChangePassword.as_view(), name="password"),
    path("tokens/", tokens.own_tokens, name="own_tokens"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke_own, name="revoke_own_token"),
    path("subscriptions/", subscriptions.subscriptions, name="subscriptions"),
    *(
        path(
            f"subscriptions/{channel}/",
            subscriptions.subscribe,
            {"channel": channel},
            f"subscribe_{channel}",
        )
        for channel in Subscription.Channel.values
    ),
    path("subscriptions/<int:id>/", subscriptions.change, name="change_subscription"),
    path("subscriptions/<int:id>/remove/", subscriptions.remove, name="remove_subscription"),
    path("subscriptions/<int:id>/test/", subscriptions.send_test, name="test_subscription"),
    path("atom/<key>/", subscriptions.feed, name="atom_feed"),
]
_ANNOTATOR = [
    path("stories/<int:story_id>/merge/", stories.merge, name="merge_stories"),
    path("stories/<int:story_id>/split/", stories.split, name="split_story"),
    path("events/<int:event_id>/mark-summary/", stories.mark_summary, name="mark_summary"),
    path("events/<int:event_id>/mark-link/", stories.mark_link, name="mark_link"),
    path("label/", labelling.queue, name="labelling"),
    path("events/<int:event_id>/label/", labelling.label, name="label"),
    path("events/<int:event_id>/label/undo/", labelling.undo, name="undo_label"),
    path("events/<int:event_id>/overrule/", triage.overrule, name="overrule"),
    path("events/<int:event_id>/triage/", triage.set_triage, name="triage"),
    path("events/<int:event_id>/comment/", triage.comment, name="comment"),
    path("evaluation/", evaluation.evaluation, name="evaluation"),
    path("filters/", filters.filters_page, name="filters"),
    path("filters/correct/", filters.correct, name="correct_post"),
    path("filters/retrain/", filters.retrain, name="retrain_filter"),
    path("filters/progress/", filters.progress, name="filter_progress"),
]
_ADMIN = [
    path("settings/", set_up.set_up, name="set_up"),
    path("settings/posts/", uploads.page, {"kind": Job.Kind.POSTS}, "upload_posts"),
    path("settings/posts/news/", uploads.page, {"kind": Job.Kind.NEWS}, "upload_news"),
    path(
        "settings/keywords/upload/",
        uploads.page,
        {"kind": Job.Kind.KEYWORD_FILE},
        "upload_keywords",
    ),
    path("settings/counts/", uploads.page, {"kind": Job.Kind.COUNTS}, "upload_counts"),
    path("settings/areas/upload/", uploads.page, {"kind": Job.Kind.AREA_FILE}, "upload_areas"),
    path("settings/imports/", imports.imports, name="imports"),
    path("settings/imports/<int:import_id>/undo/", imports.undo, name="undo_import"),
    path("settings/jobs/<int:job_id>/", jobs.job_page, name="job"),
    path("settings/jobs/<int:job_id>/preview/", previews.page, name="upload_preview"),
    path("settings/jobs/<int:job_id>/rejected.csv", jobs.rejected_rows, name="rejected_rows"),
    path("settings/collectors/", collectors.collectors, name="collectors"),
    path("settings/collectors/add/", collectors.add, name="add_collector"),
    path("settings/collectors/<int:id>/", collectors.change, name="change_collector"),
    path("settings/keywords/", keywords.groups, name="keywords"),
    path("settings/keywords/new/", keywords.edit, name="new_keyword_group"),
    path("settings/keywords/shipped/", keywords.add_shipped, name="add_shipped_groups"),
    path("settings/keywords/keywords.csv", keywords.download, name="download_keywords"),
    path("settings/keywords/<int:group_id>/", keywords.edit, name="keyword_group"),
    path("settings/keywords/<int:group_id>/stop/", keywords.stop, name="stop_keyword_group"),
    path("settings/areas/", areas.areas, name="areas"),
    path("settings/region/", region.region_page, name="region"),
    path("settings/feeds/", feeds.feeds, name="feeds"),
    path("settings/trusted/", trusted.trusted_sources_page, name="trusted_sources"),
    path("settings/thresholds/", thresholds.page, name="thresholds"),
    path("settings/thresholds/apply/", thresholds.apply, name="apply_threshold"),
    path("settings/people/", people.people, name="people"),
    path("settings/people/<int:user_id>/", people.edit, name="person"),
    path("settings/tokens/", tokens.tokens, name="tokens"),
    path("settings/tokens/<int:token_id>/revoke/", tokens.revoke, name="revoke_token"),
    path(
        "settings/filters/<int:version_id>/adopt/",
        filters.switch,
        {"kind": Job.Kind.ADOPT_FILTER},
        name="adopt_filter",
    ),
    path(
        "settings/filters/<int:version_id>/roll-back/",
        filters.switch,
        {"kind": Job.Kind.ROLL_BACK_FILTER},
        name="roll_back_filter",
    ),
]


def _only_for(least: Role, routes: list[URLPattern]) -> list[URLPattern]:
    return [
        URLPattern(r.pattern, guarded(r.callback, least), r.default_args, r.name) for r in routes
    ]


urlpatterns = [*_VIEWER, *_only_for(Role.ANNOTATOR, _ANNOTATOR), *_only_for(Role.ADMIN, _ADMIN)]

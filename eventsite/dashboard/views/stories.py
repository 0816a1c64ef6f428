"""Stories, and judging summaries and news links."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from detection.core.errors import UserError
from detection.models import Event
from eventsite.accounts.roles import person
from eventsite.dashboard.event_page.related import nearby_stories, story_events
from eventsite.dashboard.overview.area_map import map_data
from eventsite.events.reports import reports, with_explanations
from summaries.models import Story
from summaries.pipelines import marks
from summaries.pipelines.stories import story_edits

_MOST_DIGITS = 18


@require_safe
def story_page(request: HttpRequest, story_id: int) -> HttpResponse:
    story = get_object_or_404(Story, id=story_id)
    if story.merged_into_id:
        return redirect("story", story.merged_into_id)
    told = list(reports(with_explanations(story_events(story))))
    articles = {link.article_id: link.article for report in told for link in report.news}
    context = {
        "story": story,
        "reports": sorted(told, key=lambda report: report.event.start),
        "lead": told[0] if told else None,
        "map": map_data(
            Event.objects.events().filter(in_story__story=story), with_quiet_areas=False
        ),
        "articles": sorted(articles.values(), key=lambda article: article.published_at),
        "nearby": nearby_stories(story),
    }
    return render(request, "stories/page.html", context)


@require_POST
def merge(request: HttpRequest, story_id: int) -> HttpResponse:
    story = _as_seen(story_id, request.POST.get("version", ""))
    other_id, _colon, version = request.POST.get("other", "").partition(":")
    other = _as_seen(_number(other_id), version)
    with _reported(request, _("The two stories are now one.")):
        story_edits.merge(story, other, person(request).id, now=timezone.now())
    return _back(request, reverse("story", args=[story_id]))


@require_POST
def split(request: HttpRequest, story_id: int) -> HttpResponse:
    story = _as_seen(story_id, request.POST.get("version", ""))
    event_ids = {_number(text) for text in request.POST.getlist("event")}
    with _reported(request, _("The story has been split.")):
        story_edits.split(story, event_ids, person(request).id, now=timezone.now())
    return _back(request, reverse("story", args=[story_id]))


@require_POST
def mark_summary(request: HttpRequest, event_id: int) -> HttpResponse:
    event, seen = get_object_or_404(Event, id=event_id), request.POST.get("seen", "")
    with _reported(request, _("Your mark is saved.")):
        marks.mark_summary(
            event, person(request).id, _is_right(request), seen=seen, now=timezone.now()
        )
    return redirect("event", event_id)


@require_POST
def mark_link(request: HttpRequest, event_id: int) -> HttpResponse:
    event, article_id = get_object_or_404(Event, id=event_id), request.POST.get("article", "")
    with _reported(request, _("Your mark is saved.")):
        marks.mark_link(
            event, _number(article_id), person(request).id, _is_right(request), now=timezone.now()
        )
    return redirect("event", event_id)


@contextmanager
def _reported(request: HttpRequest, success: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, success)


def _as_seen(story_id: int, version: str) -> Story:
    story = get_object_or_404(Story, id=story_id)
    story.version = _number(version)
    return story


def _number(text: str) -> int:
    if not (text.isdecimal() and len(text) <= _MOST_DIGITS):
        raise BadRequest("expected a whole number")
    return int(text)


def _is_right(request: HttpRequest) -> bool:
    if (verdict := request.POST.get("verdict")) not in ("right", "wrong"):
        raise BadRequest("the verdict is right or wrong")
    return verdict == "right"


def _back(request: HttpRequest, otherwise: str) -> HttpResponse:
    wanted = request.POST.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return redirect(wanted if is_ours else otherwise)

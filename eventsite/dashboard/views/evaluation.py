"""How well the team agrees, how good the summaries are, and what each threshold would give."""

from django.db.models import TextChoices
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from detection.models import Event, Label
from eventsite.accounts.roles import Role, has_role, person
from eventsite.events.thresholds import current_method
from eventsite.lab.team_evaluation import TeamEvaluation, stands_for

LISTED = 20


@require_safe
def evaluation(request: HttpRequest) -> HttpResponse:
    team, user = TeamEvaluation(current_method()), person(request)
    own = {stands_for(label) for label in team.labels if label.user_id == user.id}
    # Naming a missed event gives its labels away. An admin must see them to choose a threshold.
    may_see_all = has_role(user, Role.ADMIN)
    missed = [
        [pk for pk in setting.outcome.missed if may_see_all or pk in own][:LISTED]
        for setting in team.settings
    ]
    named = Event.objects.select_related("group", "area", "summary").defer("area__shape")
    events = named.in_bulk({*team.disagreements[:LISTED], *(pk for ids in missed for pk in ids)})
    context = {
        "team": team,
        "labelled": len({label.event_id for label in team.labels}),
        "disagreements": [
            (events[pk], team.verdicts[pk] if pk in own else None)
            for pk in team.disagreements[:LISTED]
        ],
        "fit": _shares(team, "posts_fit", Label.Fit),
        "better": _shares(team, "better_posts", Label.Better),
        "reasons": _shares(team, "reason", Label.Reason),
        "settings": [
            (setting, [events[pk] for pk in ids])
            for setting, ids in zip(team.settings, missed, strict=True)
        ],
    }
    return render(request, "evaluation/page.html", context)


def _shares(
    team: TeamEvaluation, question: str, answers: type[TextChoices]
) -> list[tuple[object, int, int]]:
    """Return each answer's name, how often it was given, and out of how many."""
    tally = team.tally(question)
    return [(answer.label, tally[answer], tally.total()) for answer in answers if tally]

"""An event's summary as the reader gets it: what is being said, and how big it is."""

from collections.abc import Collection, Sequence

from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from detection.core.outbreaks.episodes import Tally
from detection.models import Area, Event
from eventsite.events import official_sentences
from eventsite.events.outbreaks import OutbreakFacts


def summary(
    event: Event,
    areas: Sequence[Area] = (),
    *,
    headline: str = "",
    post: str = "",
    outbreak: OutbreakFacts | None = None,
) -> str:
    """Quote the headline or, failing that, the post. Say which it is, and then the event's size."""
    if event.is_official:
        return official_sentences.summary(event)
    how_big = _reported(outbreak) if outbreak else size(event)
    if event.scope == Event.Scope.CLUSTER:
        names = _(", ").join(area.name for area in areas)
        how_big += " " + _("Counted together: %(areas)s.") % {"areas": names}
    if headline:
        return _("“%(text)s” (news).") % {"text": headline} + " " + how_big
    if post:
        return _("“%(text)s” (a post).") % {"text": post} + " " + how_big
    return how_big


def size(event: Event) -> str:
    """As in "212 posts from 198 people over 3 days, where 20 would be usual."."""
    posts, people, days = event.post_count, event.author_count, (event.end - event.start).days + 1
    said = ngettext("%(count)s post", "%(count)s posts", posts) % _figure(posts)
    if people:
        who = ngettext("%(count)s person", "%(count)s people", people) % _figure(people)
        said = _("%(posts)s from %(people)s") % {"posts": said, "people": who}
    if days > 1:
        said += " " + ngettext("over %(count)s day", "over %(count)s days", days) % _figure(days)
    if event.expected_count <= 0.5:
        return _("%(size)s, where hardly any would be usual.") % {"size": said}
    usual = _figure(event.expected_count)
    return _("%(size)s, where %(count)s would be usual.") % {"size": said, **usual}


def outbreak_size(tallies: Collection[Tally]) -> str:
    """As in "12 reports from 5 sources". A report is a post or an article."""
    reports = sum(each.posts + each.articles for each in tallies)
    sources = sum(each.new_sources for each in tallies)
    return _("%(posts)s from %(people)s") % {
        "posts": ngettext("%(count)s report", "%(count)s reports", reports) % _figure(reports),
        "people": ngettext("%(count)s source", "%(count)s sources", sources) % _figure(sources),
    }


def _reported(outbreak: OutbreakFacts) -> str:
    """As in "12 reports from 5 sources. Reported: 86 cases, 59 deaths."."""
    said, figures = outbreak_size(outbreak.tallies.values()) + ".", []
    if cases := outbreak.cases and outbreak.cases.count:
        figures.append(ngettext("%(count)s case", "%(count)s cases", cases) % _figure(cases))
    if deaths := outbreak.deaths and outbreak.deaths.count:
        figures.append(ngettext("%(count)s death", "%(count)s deaths", deaths) % _figure(deaths))
    if figures:
        said += " " + _("Reported: %(figures)s.") % {"figures": _(", ").join(figures)}
    return said


def _figure(number: float) -> dict[str, str]:
    return {"count": floatformat(number, "0g")}

"""What people have said of an event's summary and of its news links."""

from collections import Counter
from typing import Any

from eventsite.events.reports import Report
from summaries.models import LinkMark, NewsLink, SummaryMark


def of_summary(report: Report, user_id: int) -> dict[str, Any]:
    marks = list(SummaryMark.objects.filter(event=report.event))
    digest = report.explanation.digest if report.explanation else None
    return {
        "mark": next((mark for mark in marks if mark.user_id == user_id), None),
        "verdicts": Counter("right" if m.is_right else "wrong" for m in marks if m.seen == digest),
    }


def of_links(report: Report, user_id: int, *, can_annotate: bool) -> dict[str, Any]:
    """Annotators also get the links that are not shown, so that they can judge those."""
    links = NewsLink.objects.filter(summary__event=report.event).with_votes()
    others = links.exclude(id__in=[link.id for link in report.news]).select_related("article")
    marks = LinkMark.objects.filter(event=report.event, user=user_id)
    mine = dict(marks.values_list("article", "is_right"))
    return {
        "links": [(link, mine.get(link.article_id)) for link in report.news],
        "others": [(link, mine.get(link.article_id)) for link in others] if can_annotate else [],
    }

"""The steps from an empty installation to a working one, and which are done."""

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from detection.models import Area, Day, Event, KeywordGroup
from eventsite.models.job import Job
from summaries.models import Article


@require_safe
def set_up(request: HttpRequest) -> HttpResponse:
    context = {
        "groups": KeywordGroup.objects.watched().count(),
        "days": Day.objects.count(),
        "areas": Area.objects.on_map().count(),
        "has_news": Article.objects.exists(),
        "people": User.objects.filter(is_active=True).count(),
        "events": Event.objects.events().count(),
        "jobs": Job.objects.order_by("-id")[:10],
    }
    return render(request, "settings/set_up.html", context)

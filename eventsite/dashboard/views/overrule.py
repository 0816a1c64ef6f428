"""Making an event of an alarm that was set aside, and taking that back."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from detection.models import Event
from detection.pipelines.review.overrules import set_overruled
from eventsite.accounts.roles import Role, person, requires


@requires(Role.ANNOTATOR)
@require_POST
def overrule(request: HttpRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(Event, id=event_id)
    if (choice := request.POST.get("overruled")) not in ("yes", "no"):
        return HttpResponseBadRequest(_("Say yes or no."), content_type="text/plain")
    if not event.set_aside or event.standing == Event.Standing.WITHDRAWN:
        messages.error(request, _("Not saved: this alarm is no longer set aside."))
    else:
        set_overruled(event, person(request).id, choice == "yes", now=timezone.now())
        done = _("It is now an event.") if choice == "yes" else _("It is set aside again.")
        messages.success(request, done)
    return redirect(reverse("event", args=[event_id]) + "#why")


urlpatterns = [path("events/<int:event_id>/overrule/", overrule, name="overrule")]

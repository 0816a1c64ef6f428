"""Where each person chooses what they are told of."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import conditional_page, require_POST, require_safe

from eventsite.accounts.roles import person
from eventsite.models import Subscription, digest
from eventsite.notifications import admins, atom, delivery
from eventsite.notifications.forms import SEVERITIES, SubscriptionForm
from eventsite.notifications.matching import lapsed_names

MAX_SUBSCRIPTIONS = 20
RECENT_NOTICES = 15


@require_safe
def subscriptions(request: HttpRequest) -> HttpResponse:
    user = person(request)
    notices = user.notice_set.select_related("subscription").order_by("-created_at")
    context = {
        "subscriptions": [
            (subscription, SEVERITIES.get(subscription.min_severity), lapsed_names(subscription))
            for subscription in user.subscription_set.order_by("id")
        ],
        "notices": notices[:RECENT_NOTICES],
        "can_mail": bool(settings.EMAIL_HOST),
        "gets_warnings": any(route or settings.EMAIL_HOST for route in admins.routes(user)),
    }
    return render(request, "notices/subscriptions.html", context)


@never_cache
def subscribe(request: HttpRequest, channel: str) -> HttpResponse:
    user = person(request)
    if user.subscription_set.count() >= MAX_SUBSCRIPTIONS:
        messages.error(request, _("You have as many subscriptions as one person can."))
        return redirect("subscriptions")
    address = user.email if channel == Subscription.Channel.EMAIL else ""
    return _edit(request, Subscription(user=user, channel=channel, address=address))


def change(request: HttpRequest, id: int) -> HttpResponse:
    return _edit(request, _own(request, id))


@require_POST
def remove(request: HttpRequest, id: int) -> HttpResponse:
    _own(request, id).delete()
    messages.success(request, _("The subscription has ended."))
    return redirect("subscriptions")


@require_POST
def send_test(request: HttpRequest, id: int) -> HttpResponse:
    subscription, now = _own(request, id), timezone.now()
    if subscription.channel == Subscription.Channel.ATOM:
        raise Http404
    if error := delivery.send_test(subscription, now=now):
        messages.error(request, _("The test was not sent: %(error)s") % {"error": error})
    else:
        messages.success(request, _("The test was sent."))
    return redirect("subscriptions")


@login_not_required
@require_safe
@cache_control(private=True, no_cache=True)
@conditional_page
def feed(request: HttpRequest, key: str) -> HttpResponse:
    """A feed reader cannot sign in, so the address is the secret."""
    feeds = Subscription.objects.filter(channel=Subscription.Channel.ATOM, user__is_active=True)
    subscription = get_object_or_404(feeds, secret=digest(key))
    with translation.override(subscription.language):
        document = atom.feed(subscription)
    return HttpResponse(document.writeString("utf-8"), content_type=document.content_type)


def _own(request: HttpRequest, id: int) -> Subscription:
    return get_object_or_404(Subscription, id=id, user=person(request))


def _edit(request: HttpRequest, subscription: Subscription) -> HttpResponse:
    form = SubscriptionForm(
        request.POST if request.method == "POST" else None, instance=subscription
    )
    if not form.is_valid():
        context = {"form": form, "subscription": subscription}
        return render(request, "notices/edit.html", context, status=form.status)
    subscription.is_gone, subscription.resumes_at = False, None
    subscription.language = translation.get_language() or settings.LANGUAGE_CODE
    if subscription.id or subscription.channel == Subscription.Channel.EMAIL:
        subscription.save()
        messages.success(request, _("The subscription is saved."))
        return redirect("subscriptions")
    secret = subscription.make_secret()
    subscription.save()
    is_feed = subscription.channel == Subscription.Channel.ATOM
    shown = request.build_absolute_uri(reverse("atom_feed", args=[secret])) if is_feed else secret
    return render(request, "notices/secret.html", {"secret": shown, "is_feed": is_feed})

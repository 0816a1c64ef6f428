"""Keeping a person from others' labels of an alarm until their own is in."""

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet

from detection.models import Action, Label
from eventsite.accounts.roles import Role, has_role
from eventsite.models import Unblinding


def visible_labels(user: User) -> QuerySet[Label]:
    """Others' labels of an alarm are hidden until one's own is in. A viewer has none to sway."""
    labels = Label.objects.all()
    own = labels.filter(event=OuterRef("event"), user=user)
    return labels.filter(Exists(own)) if has_role(user, Role.ANNOTATOR) else labels


def reveal_labels(admin: User) -> QuerySet[Label]:
    """Return every label, and note that this admin has seen them."""
    if latest := Action.objects.filter(kind=Action.Kind.LABEL).order_by("id").last():
        Unblinding.objects.get_or_create(user=admin, last_action_id=latest.id)
    return Label.objects.all()

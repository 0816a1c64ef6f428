"""What each person may do. A viewer looks, an annotator also judges, an admin also sets up."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser, Group, User
from django.core.exceptions import PermissionDenied
from django.db.models import IntegerChoices, Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext_lazy as _

_ANNOTATORS = "annotators"
View = Callable[..., HttpResponseBase]


class Role(IntegerChoices):
    VIEWER = 1, _("Viewer")
    ANNOTATOR = 2, _("Annotator")
    ADMIN = 3, _("Admin")


def role_of(user: User) -> Role:
    if user.is_superuser:
        return Role.ADMIN
    is_annotator = any(group.name == _ANNOTATORS for group in user.groups.all())
    return Role.ANNOTATOR if is_annotator else Role.VIEWER


def has_role(user: AbstractBaseUser | AnonymousUser, least: Role) -> bool:
    return isinstance(user, User) and role_of(user) >= least


def annotators() -> QuerySet[User]:
    """Return everyone who may label and own events."""
    return User.objects.filter(Q(is_superuser=True) | Q(groups__name=_ANNOTATORS), is_active=True)


def set_role(user: User, role: Role) -> None:
    user.is_superuser = user.is_staff = role == Role.ADMIN
    user.save()
    annotators, _created = Group.objects.get_or_create(name=_ANNOTATORS)
    user.groups.set([annotators] if role == Role.ANNOTATOR else [])


def person(request: HttpRequest) -> User:
    """Return who is signed in."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def guarded(view: View, least: Role) -> View:
    """Return the view, refused to anyone with a lesser role."""

    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not has_role(request.user, least):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return checked

"""Adding people, and setting their roles and passwords."""

from typing import Any

from axes.utils import reset as lift_pause
from django import forms
from django.contrib import messages
from django.contrib.auth import password_validation, update_session_auth_hash
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from detection.pipelines.db.locks import locked
from eventsite.accounts.locking import end_access
from eventsite.accounts.roles import Role, person, role_of, set_role
from eventsite.dashboard.submitting.edits import EditForm
from eventsite.locks import FIRST_ADMIN


class PersonForm(EditForm, forms.ModelForm):  # type: ignore[type-arg]
    role = forms.TypedChoiceField(
        choices=Role.choices,
        coerce=lambda value: Role(int(value)),
        label=gettext_lazy("Role"),
        help_text=gettext_lazy(
            "A viewer looks. An annotator also labels and triages. An admin also changes settings."
        ),
    )
    new_password = forms.CharField(
        label=gettext_lazy("Password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    class Meta:
        model = User
        fields = ["username", "email", "is_active"]
        labels = {"is_active": gettext_lazy("May sign in and use tokens")}
        help_texts = {"username": "", "is_active": ""}

    field_order = ["username", "email", "role", "new_password"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["role"] = role_of(self.instance)
            self.fields["new_password"].required = False
            self.fields["new_password"].help_text = _("Leave it empty to keep the present one.")
        else:
            del self.fields["is_active"]

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_("Someone already has that name."))
        return name

    def clean_new_password(self) -> str:
        if password := self.cleaned_data["new_password"]:
            password_validation.validate_password(
                password, User(username=self.cleaned_data.get("username", ""))
            )
        return str(password)

    @transaction.atomic
    def store(self) -> None:
        if self.cleaned_data["new_password"]:
            self.instance.set_password(self.cleaned_data["new_password"])
        set_role(self.instance, self.cleaned_data["role"])
        # Unlocking ends them too, for someone whose lock was set by other means.
        was_locked = not self.initial.get("is_active", True)
        if was_locked or not self.instance.is_active:
            end_access(self.instance, now=timezone.now())
        if was_locked or self.cleaned_data["new_password"]:
            lift_pause(username=self.instance.username)


def people(request: HttpRequest) -> HttpResponse:
    form = PersonForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.store()
        messages.success(request, _("%(username)s can now sign in.") % form.cleaned_data)
        return redirect("people")
    everyone = User.objects.prefetch_related("groups").order_by("-is_active", "username")
    context = {"form": form, "people": [(user, role_of(user)) for user in everyone]}
    return render(request, "settings/people.html", context, status=form.status)


def edit(request: HttpRequest, user_id: int) -> HttpResponse:
    with locked(FIRST_ADMIN):
        user = get_object_or_404(User, id=user_id)
        name = user.username
        form = PersonForm(request.POST if request.method == "POST" else None, instance=user)
        if form.is_valid():
            stays_admin = form.cleaned_data["role"] == Role.ADMIN and user.is_active
            others = User.objects.filter(is_superuser=True, is_active=True).exclude(id=user_id)
            if stays_admin or others.exists():
                form.store()
                if user_id == person(request).id:
                    update_session_auth_hash(request, user)
                messages.success(request, _("The changes are saved."))
                return redirect("people" if stays_admin or user != request.user else "overview")
            form.add_error(None, _("There must be one admin who can sign in."))
    context = {"form": form, "name": name}
    return render(request, "settings/person.html", context, status=form.status)

"""Setting up news feeds."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []

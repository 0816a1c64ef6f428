"""Setting up live collectors."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []

"""Stories, and judging summaries and news links."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []

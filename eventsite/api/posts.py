"""`POST /api/v1/posts/`."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []

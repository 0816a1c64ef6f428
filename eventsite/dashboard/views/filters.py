"""Correcting and retraining filters."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []

"""Overruling an alarm that was set aside."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []

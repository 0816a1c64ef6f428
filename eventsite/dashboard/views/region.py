"""The region that the installation follows."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []

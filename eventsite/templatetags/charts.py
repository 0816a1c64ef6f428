"""Placing a chart's labels, which keep their size while its bars stretch."""

from django import template

from eventsite.dashboard.charts.day_chart import WIDTH

register = template.Library()


@register.filter
def across(x: float) -> str:
    """Return a position in the drawing's units as a percentage of its width."""
    return f"{100 * x / WIDTH:.2f}%"

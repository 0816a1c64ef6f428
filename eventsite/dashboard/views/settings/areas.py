"""The areas in use, and building new ones from the posts."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from detection.core.areas.hulls import Density
from detection.models import Area, AreaSet
from eventsite.accounts.roles import person
from eventsite.dashboard.overview.area_map import map_of_areas
from eventsite.events.search import found_among
from eventsite.jobs import queue
from eventsite.management.commands.build_areas import MAX_EPS_KM
from eventsite.models.job import Job

NAMES_A_PAGE = 40


class DensityForm(forms.Form):
    eps_km = forms.FloatField(
        min_value=0.1, max_value=MAX_EPS_KM, initial=Density.eps_km, label=_("Radius in km")
    )
    percent = forms.FloatField(
        min_value=0,
        max_value=100,
        initial=100 * Density.min_share,
        label=_("Percentage of located posts that must lie within it"),
    )
    min_posts = forms.IntegerField(
        min_value=1, max_value=10**9, initial=Density.min_posts, label=_("And at least this many")
    )


def areas(request: HttpRequest) -> HttpResponse:
    form = DensityForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        density = form.cleaned_data
        density["min_share"] = density.pop("percent") / 100
        return redirect("job", queue.start(Job.Kind.BUILD_AREAS, person(request), **density).id)
    names = dict(Area.objects.on_map().order_by("id").values_list("id", "name"))
    found = [names[area] for area in found_among(names, request.GET.get("q", ""))]
    context = {
        "form": form,
        "area_set": AreaSet.in_use(),
        "count": len(names),
        "page": Paginator(found, NAMES_A_PAGE).get_page(request.GET.get("page")),
        "map": map_of_areas() | {"focus": found[0] if len(found) == 1 else ""},
    }
    return render(request, "settings/areas.html", context, status=400 if form.errors else 200)

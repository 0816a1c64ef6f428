"""Areas, in versioned sets."""

from django.contrib.gis.db import models
from django.db.models import Q, Subquery

EVERYWHERE = "Everywhere"


class AreaSet(models.Model):
    """One division of the map. The newest is in use; older ones stay for their events."""

    created_at = models.DateTimeField()
    settings = models.JSONField()

    @classmethod
    def in_use(cls) -> "AreaSet | None":
        return cls.objects.order_by("id").last()


class AreaQuerySet(models.QuerySet["Area"]):
    def everywhere(self) -> "Area":
        return self.get_or_create(area_set=None, place="", name=EVERYWHERE)[0]

    def current(self) -> "AreaQuerySet":
        """The newest set's areas, and `Everywhere`."""
        newest = Subquery(AreaSet.objects.order_by("-id").values("id")[:1])
        return self.filter(Q(area_set=newest) | Q(area_set=None, place=""))

    def on_map(self) -> "AreaQuerySet":
        """The newest set's areas alone."""
        return self.current().exclude(area_set=None)


class Area(models.Model):
    """A place whose posts are counted together. `Everywhere` has no set and no shape.

    An area for a `place` of the gazetteer has a shape but no set: it locates topics, and has no
    counts.
    """

    area_set = models.ForeignKey(AreaSet, models.PROTECT, null=True)
    name = models.TextField()
    place = models.TextField(default="", db_default="", help_text="Its full name in the gazetteer.")
    shape = models.MultiPolygonField(null=True)
    is_part_of_town = models.BooleanField(
        default=False, db_default=False, help_text="Too small for posts placed only in a city."
    )

    objects = AreaQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["area_set", "name", "place"], nulls_distinct=False, name="one_area_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_everywhere(self) -> bool:
        return self.area_set_id is None and not self.place

"""The places that an installation follows and knows."""

from django.contrib.postgres.fields import ArrayField
from django.db import models


class FollowedPlace(models.Model):
    """A part of the installation's region. It is stored by name, as ids change with GeoNames."""

    name = models.TextField(unique=True, help_text="In full: Leeds, England, United Kingdom.")
    keywords = ArrayField(
        models.TextField(), default=list, help_text="Further words and hashtags that mean it."
    )


class OwnPlace(models.Model):
    """A street, a landmark or a town from the user's own gazetteer."""

    name = models.TextField()
    other_names = ArrayField(models.TextField(), default=list)
    lon = models.FloatField()
    lat = models.FloatField()
    precision = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["name", "lon", "lat"], name="one_own_place_a_spot")
        ]

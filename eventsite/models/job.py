"""Slow work that someone started from a page. Its files are here too, for any worker to read."""

from collections.abc import Iterable, Iterator

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

_FIGURES = {
    "stored": _("Stored"),
    "revised": _("Revised"),
    "repeated": _("Already known"),
    "rejected": _("Rejected"),
    "removed": _("Removed"),
    "erased": _("Refused, since erased"),
    "expired": _("Past the retention period"),
    "unlocated": _("Without a place"),
    "placed": _("Posts whose place changed"),
    "matches": _("Keyword matches"),
    "groups": _("Groups new or changed"),
    "stopped": _("Groups no longer watched"),
    "areas": _("New areas"),
    "mended": _("Shapes mended"),
    "skipped": _("Features that are not areas"),
}
_SHOWN_IF_NONE = ("stored", "rejected", "groups")


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        """Those that a worker has yet to finish."""
        return self.exclude(state__in=[Job.State.PREVIEW, Job.State.DONE, Job.State.FAILED])

    def previews(self) -> "JobQuerySet":
        return self.filter(state=Job.State.PREVIEW)


class Job(models.Model):
    class Kind(models.TextChoices):
        POSTS = "posts", _("Import posts")
        NEWS = "news", _("Import news")
        READ_FEEDS = "read_feeds", _("Read news feeds")
        UNDO_IMPORT = "undo_import", _("Undo an import")
        COUNTS = "counts", _("Import official counts")
        KEYWORD_FILE = "keyword_file", _("Import keyword groups")
        KEYWORD_GROUP = "keyword_group", _("Change a keyword group")
        SHIPPED_GROUPS = "shipped_groups", _("Add the shipped groups")
        STOP_GROUP = "stop_group", _("Stop watching")
        AREA_FILE = "area_file", _("Import areas")
        BUILD_AREAS = "build_areas", _("Build areas")
        RETRAIN_FILTER = "retrain_filter", _("Retrain a filter")
        ADOPT_FILTER = "adopt_filter", _("Adopt a version of a filter")
        ROLL_BACK_FILTER = "roll_back_filter", _("Roll a filter back")
        PLACE_AGAIN = "place_again", _("Place stored posts again")
        DETECT = "detect", _("Find events again")
        TRY_THRESHOLDS = "try_thresholds", _("Try each threshold")

    class State(models.TextChoices):
        PREVIEW = "preview", _("Not stored yet")
        WAITING = "waiting", _("Waiting for a worker")
        WORKING = "working", _("Working")
        DETECTING = "detecting", _("Finding events")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    kind = models.TextField(choices=Kind)
    state = models.TextField(choices=State, default=State.WAITING)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    created_at = models.DateTimeField()
    subject = models.TextField(default="", help_text="The file's name, or the group's.")
    options = models.JSONField(default=dict)
    attempts = models.SmallIntegerField(default=0)
    progress = models.FloatField(null=True, help_text="The share of its file that has been read.")
    report = models.JSONField(default=dict)
    error = models.TextField(default="")

    objects = JobQuerySet.as_manager()

    @property
    def is_finished(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)

    @property
    def figures(self) -> list[tuple[object, int]]:
        return [
            (name, self.report[key])
            for key, name in _FIGURES.items()
            if key in self.report and (self.report[key] or key in _SHOWN_IF_NONE)
        ]

    def attach(self, role: "JobChunk.Role", chunks: Iterable[bytes]) -> None:
        for data in chunks:
            self.chunks.create(role=role, data=data)

    def attached(self, role: "JobChunk.Role") -> Iterator[bytes]:
        """Yield a file, holding one chunk in memory at a time."""
        for pk in self.chunks.filter(role=role).order_by("id").values_list("id", flat=True):
            yield bytes(self.chunks.get(id=pk).data)


class JobChunk(models.Model):
    class Role(models.TextChoices):
        UPLOAD = "upload"
        REJECTED = "rejected"

    BYTES = 4 << 20

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    role = models.TextField(choices=Role)
    data = models.BinaryField()

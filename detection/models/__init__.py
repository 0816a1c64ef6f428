"""Tables, constraints and QuerySets, one concept a file."""

from detection.models import correction, erasure, gazetteer, overrule, score, source  # noqa: F401
from detection.models.area import EVERYWHERE, Area, AreaSet
from detection.models.count import DailyCount
from detection.models.day import Day
from detection.models.event import Event
from detection.models.imported_file import ImportedFile
from detection.models.installation import Installation
from detection.models.keyword_group import Classifier, EventType, KeywordGroup
from detection.models.label import Label
from detection.models.match import Match
from detection.models.post import Post
from detection.models.stage import Stage
from detection.models.topic import Topic, TopicPost
from detection.models.triage import Action, Triage

__all__ = [
    "EVERYWHERE",
    "Action",
    "Area",
    "AreaSet",
    "Classifier",
    "DailyCount",
    "Day",
    "Event",
    "EventType",
    "ImportedFile",
    "Installation",
    "KeywordGroup",
    "Label",
    "Match",
    "Post",
    "Stage",
    "Topic",
    "TopicPost",
    "Triage",
]

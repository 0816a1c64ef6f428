"""Tables, constraints and QuerySets, one concept a file."""

from detection.models.area import EVERYWHERE, Area, AreaSet
from detection.models.correction import Correction, Example
from detection.models.count import DailyCount
from detection.models.day import Day
from detection.models.erasure import Erasure, RemovedPost, Retention
from detection.models.event import Event
from detection.models.gazetteer import FollowedPlace, OwnPlace
from detection.models.imports import Import, ImportedFile, Repeats, Variant
from detection.models.installation import Installation
from detection.models.keyword_group import Classifier, EventType, GroupChange, KeywordGroup
from detection.models.label import Label
from detection.models.match import Match
from detection.models.official import OfficialCount, OfficialSeries
from detection.models.outbreak import DiseaseMention, MentionDay, TrustedSource
from detection.models.overrule import Overrule
from detection.models.piece import Piece
from detection.models.post import Post
from detection.models.score import Checkpoint, ScoreBlock
from detection.models.source import AllowedHost, Gap, Recheck, Source, SourceDay
from detection.models.stage import Stage
from detection.models.topic import (
    Cluster,
    ClusteredDay,
    ClusteredHour,
    Clustering,
    ClusterPost,
    ClusterRise,
    Topic,
    TopicPost,
)
from detection.models.triage import Action, Triage

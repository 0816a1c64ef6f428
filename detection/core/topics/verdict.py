"""How a topic's features rank it, and decide whether it is an event."""

import math
from dataclasses import dataclass

from detection.core.text.voices import Voices

MIN_SEVERITY = 8
MAX_POSTS_A_VOICE = 3
MIN_PLAUSIBILITY = 0.5
# With nothing to compare with, every theme looks new, so its features must speak for it.
MIN_PLAUSIBILITY_WITHOUT_PAST = 0.8
MIN_PAST_DAYS = 3


@dataclass(frozen=True)
class Features:
    """All but `sentiment` are shares of the topic's posts. Retweets count in `retweets` alone."""

    neighbourhood: float  # In the one neighbourhood that has most, and so on.
    city: float
    country: float
    near_duplicates: float
    same_hashtags: float  # In its largest campaign.
    retweets: float
    mentions: float
    hashtags: float
    links: float
    sentiment: float  # The mean of strongest positive less strongest negative word, -5 to 5.
    triggers: float

    @property
    def plausibility(self) -> float:
        """1 / (1 + exp(-score)). The paper learns from private labels; these weights are ours.

        Reports of a happening use its words, come from or name one place, and are passed on.
        Conversation mentions people, and advertising is cheerful and repeats itself.
        """
        score = (
            -2
            + 5 * self.triggers
            + (self.neighbourhood + 2 * self.city + self.country / 2)
            + (self.retweets + self.links / 2 + self.hashtags / 2 - self.mentions)
            - 2 * self.near_duplicates**2
            - self.sentiment / 2
        )
        return 1 / (1 + math.exp(-score))


def hour_score(voices: float, usual_share: float, plausibility: float) -> float:
    """voices * (1 - usual share) * plausibility, which ranks an hour's topics."""
    return voices * (1 - usual_share) * plausibility


def set_aside(voices: Voices) -> str:
    """Return why the rise is not that of many people writing freely, as an `Event.SetAside`."""
    return voices.main_cause if MAX_POSTS_A_VOICE * voices.share < 1 else ""


def plausibility_needed(baseline_days: int) -> float:
    return MIN_PLAUSIBILITY if baseline_days >= MIN_PAST_DAYS else MIN_PLAUSIBILITY_WITHOUT_PAST


def is_event(severity: float, features: Features, baseline_days: int) -> bool:
    return severity >= MIN_SEVERITY and features.plausibility >= plausibility_needed(baseline_days)

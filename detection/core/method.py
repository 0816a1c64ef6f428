"""The choices that decide what an alarm and an event are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    """`paper` follows Thapen et al. (2016) as published; `best` is ours."""

    name: str = "best"
    # `best`: how many events chance alone may raise, over all groups and areas together.
    false_events_per_month: float = 1.0
    # `paper`: the event rule.
    min_mu_max: float = 4.0
    max_posts_per_author: float = 1.5

    @property
    def is_best(self) -> bool:
        return self.name == "best"

    @property
    def history_days(self) -> int:
        """The first alarm can come on this collected day."""
        return 15 if self.is_best else 10

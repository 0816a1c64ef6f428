"""The choices that decide what an alarm, an event and a summary are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    """`paper` follows Thapen et al. (2016) as published; `best` departs where marked."""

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
    def trims_quiet_days(self) -> bool:
        """C3 keeps a spike in alarm for two more days; `best` ends it on its last risen day."""
        return self.name == "best"

    @property
    def widens_thin_baselines(self) -> bool:
        """Against a handful of earlier posts no term is significant, so `best` looks further."""
        return self.name == "best"

    @property
    def skips_copied_posts(self) -> bool:
        """Copies of one text all lie nearest the centroid; `best` lists the text once."""
        return self.name == "best"

    @property
    def keeps_surging_common_words(self) -> bool:
        """In posts collected by keyword, the commonest words include what the events are about.

        `best` lets one be a term when its share has tripled.
        """
        return self.name == "best"

    @property
    def drops_stray_articles(self) -> bool:
        """A good term also finds unrelated articles. `best` shows one only if its title shares
        a word, other than the term, with a title that another good term found.
        """
        return self.name == "best"

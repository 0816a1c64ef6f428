"""F0.5 of links to news, with one outcome for each event, as in Thapen et al. (2016)."""

from dataclasses import dataclass


@dataclass
class LinkScore:
    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0
    true_negatives: int = 0
    unjudged: int = 0

    def add(self, *, is_newsworthy: bool, is_linked: bool, is_right: bool | None) -> None:
        """Count an event by its first article, which nobody has judged if `is_right` is None.

        The paper has no outcome for a wrong article where a right one exists. It is both errors.
        """
        if is_linked and is_right is None:
            self.unjudged += 1
        elif is_linked and is_right:
            self.true_positives += 1
        else:
            self.false_positives += is_linked
            self.false_negatives += is_newsworthy
            self.true_negatives += not (is_linked or is_newsworthy)

    @property
    def precision(self) -> float | None:
        return self._against(self.false_positives)

    @property
    def recall(self) -> float | None:
        return self._against(self.false_negatives)

    @property
    def f_half(self) -> float | None:
        """1.25 PR / (0.25 P + R), which counts a wrong link as four missed ones."""
        return self._against(0.8 * self.false_positives + 0.2 * self.false_negatives)

    def _against(self, errors: float) -> float | None:
        total = self.true_positives + errors
        return self.true_positives / total if total else None

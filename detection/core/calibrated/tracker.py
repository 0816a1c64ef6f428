"""A day at a time: forecast every series, judge its count, then learn from it.

    mean = level * weekday * holiday * exposure * shift
    variance = dispersion * mean + mean² * (the sum of those parts' relative variances)

The model is ours. Like Farrington et al. (1996), it allows for overdispersion and gives past
outbreaks less weight; unlike theirs, it is updated each day and needs no earlier years.
"""

from dataclasses import dataclass

import numpy as np

from detection.core.calibrated import warm_up
from detection.core.calibrated.collection import Collected
from detection.core.calibrated.companions import Companions
from detection.core.calibrated.dispersion import Dispersion
from detection.core.calibrated.evidence import Recent, Windows
from detection.core.calibrated.holiday import HolidayEffect, Occasion
from detection.core.calibrated.level import Level
from detection.core.calibrated.null import Null
from detection.core.calibrated.peers import Peers
from detection.core.calibrated.tails import Array, Forecast
from detection.core.calibrated.week import Week

MAX_GAP_DAYS = 28
# In deviations: a count is clipped at the first, and its weight falls from 1 to 0 over the others.
_CLIP, _CLIP_POSTS = 3.0, 2
_DOUBTED_BY_LEVEL = (4.0, 5.5)
_DOUBTED_BY_DISPERSION = (1.5, 3.2)
# A rise or fall that lasts this long is the new normal.
_NEW_NORMAL_DAYS = warm_up.MIN_DAYS
_DRIFT_VARIANCE_PER_MISSED_DAY = 0.002
# Well over what missed days add: the level is not known to a quarter.
_DOUBT_OF_NEW_SOURCE = 0.25**2
# With fewer groups, one local event could move them all.
_MIN_GROUPS_FOR_AREA_SHIFT = 10


@dataclass(frozen=True)
class Verdict:
    """One day of every series. All but `is_judged` is arbitrary where that is false."""

    is_judged: Array
    is_live: Array  # Judged, and has ever had a post.
    expected: Array
    windows: Windows
    deviates: Array  # For each window.
    scale: float  # Of the deviates of ordinary days.

    @property
    def scores(self) -> Array:
        return self.deviates / self.scale

    def forecast_at(self, window: int, row: int, column: int) -> Forecast:
        of, at = self.windows.forecast, (window, row, column)
        return Forecast(of.mean[at], of.variance[at], of.freedom[row, column])

    def strong_counts(self) -> Array:
        return np.where(self.is_judged, self.windows.strong_count(), np.nan)

    def figures(self, counts: Array, limit: float) -> Array:
        """Return the expected count, the threshold, the score and the day's own, or NaN."""
        score, threshold = self.scores.max(axis=0), self.windows.threshold(limit * self.scale)
        # The threshold is found to within a rounding error, which must not contradict the score.
        threshold = np.where(
            score > limit, np.minimum(threshold, counts - 0.01), np.maximum(threshold, counts)
        )
        return np.where(self.is_judged, [self.expected, threshold, score, self.scores[0]], np.nan)


@dataclass(frozen=True)
class _Outlook:
    """A day's forecast, before and after its companions are heard, and what it was made of."""

    own: Forecast
    final: Forecast
    candidates: Array
    level: Array
    exposure: Array
    shift: Array
    ordinary_shift: Array
    dispersion: Array
    weekday: int  # The one that the day is like.
    holiday: Array | float


class Tracker:
    """Series in a grid, in which those of a row are peers: one group's areas, for instance.

    `max_shared_rise` is how much of a rise the peers can excuse; None is for peers that share
    only their habits, and not their days.
    """

    def __init__(self, shape: tuple[int, int], *, max_shared_rise: float | None) -> None:
        self.max_shared_rise = max_shared_rise
        self.level, self.week, self.dispersion = Level(shape), Week(shape), Dispersion(shape)
        self.peers, self.recent = Peers(shape[0]), Recent(shape)
        self.companions, self.null = Companions(shape), Null(has_peers=bool(max_shared_rise))
        self.holidays = HolidayEffect(shape)
        self.counts = np.full((warm_up.SPAN_DAYS, *shape), np.nan)
        self.exposures = np.ones((warm_up.SPAN_DAYS, *shape))
        self.ready = np.zeros(shape, bool)
        self.missed_days = np.zeros(shape)
        self.streak = np.zeros(shape)  # Days above (+) or below (-) the forecast's range.
        self.doubt = np.zeros(shape)  # The level's relative variance after a disturbance.

    def step(
        self, day: int, counts: Array, collected: Collected, occasion: Occasion | None = None
    ) -> Verdict:
        """Judge and learn from the next day. NaN marks a count that was not collected."""
        known = self.ready & ~np.isnan(counts)
        judged = known & ~collected.is_fresh
        learns = judged & collected.is_settled
        posts = np.where(judged, counts, 0)
        self.doubt = self.doubt + collected.level_doubt
        outlook = self._outlook(day, posts, judged, collected, occasion)

        # A partly collected day is held to a whole day's forecast. So is a series whose peers have
        # slumped: staying open while others close is no outbreak.
        final, slump = outlook.final, np.maximum(outlook.ordinary_shift / outlook.shift, 1)
        held = collected.held_to * slump
        today = Forecast(final.mean * held, final.variance * held**2, final.freedom)
        windows = self.recent.windows(today, self.dispersion.correlation(), self.level.doubt)
        scores = windows.scores(posts)
        verdict = Verdict(
            judged,
            judged & (self.level.posts[-1] > 0),
            final.mean,
            windows,
            scores,
            self.null.scale,
        )
        self.recent.add(posts, today, scores.max(axis=0), learns)

        if occasion:
            plain = outlook.own.mean / outlook.shift / outlook.holiday
            self.holidays.learn(occasion.kind, posts, plain, outlook.dispersion / plain, learns)
        self._learn(day, posts, outlook, scores, learns)
        if (fresh := known & collected.is_fresh).any():
            self.level.forget(fresh, counts, outlook.own.mean / outlook.level)
        self._remember(day, counts, outlook.exposure * np.where(judged, outlook.ordinary_shift, 1))
        return verdict

    def _outlook(
        self, day: int, posts: Array, judged: Array, collected: Collected, occasion: Occasion | None
    ) -> _Outlook:
        """The module's mean and variance, then moved by the error that companions foretell."""
        exposure = collected.exposure * self.peers.drift
        usual_dispersion, freedom = self.dispersion.estimate(self.ready, self._is_heard)
        candidates = self.level.candidates()
        level, level_exposure = self.level.blend(candidates)
        like = (day + (occasion.days_ahead if occasion else 0)) % 7
        weekday, weekday_doubt = (each[like] for each in self.week.factors(usual_dispersion))
        holiday, holiday_doubt = self.holidays.factor(occasion.kind) if occasion else (1.0, 0.0)
        alone = level * weekday * holiday * exposure
        dispersion = self.dispersion.at(alone, usual_dispersion)
        shift, shift_doubt = self._shared_shift(posts, alone * judged, dispersion)
        mean = alone * shift
        doubt = usual_dispersion / (level * level_exposure) + weekday_doubt + shift_doubt
        doubt += holiday_doubt
        variance = dispersion * mean + mean**2 * (doubt + self.doubt + collected.doubt)

        deviation = np.sqrt(variance)
        foretold, unexplained = self.companions.predict(judged * (posts - mean) / deviation)
        factor = np.clip(1 + foretold * deviation / mean, 0.5, 2)
        usual = np.exp(3 * self.peers.usual_shift)
        return _Outlook(
            own=Forecast(mean, variance, freedom),
            final=Forecast(mean * factor, variance * unexplained * factor, freedom),
            candidates=candidates,
            level=level,
            exposure=exposure,
            shift=shift,
            ordinary_shift=np.clip(shift, 1 / usual, usual),
            dispersion=dispersion,
            weekday=like,
            holiday=holiday,
        )

    @property
    def _is_heard(self) -> Array:
        """False for a group that has never had a post, from which the others learn nothing."""
        has_posts: Array = self.level.posts[-1] > 0
        return has_posts | (has_posts.any(axis=1, keepdims=True) & bool(self.max_shared_rise))

    def _shared_shift(
        self, posts: Array, expected: Array, dispersion: Array
    ) -> tuple[Array, Array]:
        """Return the shift of each series' row times, given ten rows, that of its column."""
        if not self.max_shared_rise:
            return np.ones(posts.shape), np.zeros(posts.shape)
        shift, doubt = self.peers.shift(posts, expected, dispersion, self.max_shared_rise)
        if self._is_heard.any(axis=1).sum() >= _MIN_GROUPS_FOR_AREA_SHIFT:
            # Summed over many quiet groups, the half post that each level assumes would be missed.
            seen = self.level.posts[-1]
            due = expected * shift * seen / (seen + 0.5)
            across = Peers(posts.shape[1]).shift((posts * (seen > 0)).T, due.T, dispersion.T)
            return shift * across[0].T, doubt + across[1].T
        return shift, doubt

    def _learn(self, day: int, posts: Array, o: _Outlook, scores: Array, learns: Array) -> None:
        """Learn from mean + (count - mean) * min(1, 3 / |z|), with a weight that falls with z.

        The level's weight is 1 up to a score of 4 and 0 from 5.5; the dispersion's, 1.5 and 3.2. So
        the more a day looks like an outbreak or an outage, the less it teaches.
        """
        mean, deviation = o.own.mean, np.sqrt(o.own.variance)
        z = o.own.deviate(posts)
        unusual = np.maximum(scores.max(axis=0), -z - 1)
        goes_on = z * np.sign(self.streak) > 2
        weight = learns * np.interp(unusual, _DOUBTED_BY_LEVEL, (1, 0))
        ordinary = learns * ~goes_on * np.interp(unusual, _DOUBTED_BY_DISPERSION, (1, 0))
        # The factor is exactly 1 on an ordinary day, so a series with no post learns exactly 0.
        error = (posts - mean) * (_CLIP / np.maximum(abs(z), _CLIP))
        # In a long tail, three deviates are many standard deviations, which one day must not teach.
        error = np.minimum(error, _CLIP * deviation + _CLIP_POSTS)
        clipped = mean + error

        self.null.learn(scores[0], mean, learns & ~goes_on & self._is_heard)
        self.dispersion.learn(error / deviation, o.dispersion, mean, ordinary)
        due = o.level * o.exposure * o.holiday
        self.week.learn(o.weekday, clipped * o.ordinary_shift / o.shift, due, weight)
        self._resolve_doubt(clipped / mean, mean / o.dispersion, learns, abs(z) > _CLIP)
        errors = (clipped - o.candidates * (o.final.mean / o.level)) / deviation
        self.level.learn(clipped, mean / o.level, weight, ordinary * errors**2)
        if self.max_shared_rise:
            self.peers.learn(learns.max(axis=1, keepdims=True))
            self.companions.learn(day, learns * error / deviation)
        streak = np.where(goes_on, self.streak + np.sign(z), np.sign(z) * (abs(z) > 2.5))
        self.streak = np.where(learns, streak, self.streak)

    def _resolve_doubt(
        self, ratio: Array, information: Array, learns: Array, is_clipped: Array
    ) -> None:
        """level *= 1 + K (ratio - 1), with Kalman's gain K = doubt / (doubt + 1 / information).

        The doubt is then multiplied by 1 - K. A clipped count takes the level only part of the way,
        so a new source's doubt then stays.
        """
        gain = learns * self.doubt * information / (self.doubt * information + 1)
        self.level.posts *= 1 + gain * (ratio - 1)
        self.doubt *= 1 - gain * ~(is_clipped & (self.doubt > _DOUBT_OF_NEW_SOURCE))
        self.doubt += self.ready * ~learns * _DRIFT_VARIANCE_PER_MISSED_DAY

    def _remember(self, day: int, counts: Array, exposure: Array) -> None:
        """Keep the latest days, and start from them any series that needs a baseline."""
        self.counts[day % warm_up.SPAN_DAYS] = counts
        self.exposures[day % warm_up.SPAN_DAYS] = exposure
        self.missed_days = np.where(np.isnan(counts), self.missed_days + 1, 0)
        ages = (day - np.arange(warm_up.SPAN_DAYS)) % warm_up.SPAN_DAYS
        outdated = self.ready & (
            (abs(self.streak) >= _NEW_NORMAL_DAYS) | (self.missed_days > MAX_GAP_DAYS)
        )
        if outdated.any():
            self.counts[(ages >= _NEW_NORMAL_DAYS)[:, None, None] & outdated] = np.nan
            self.ready &= ~outdated
        if self.ready.all():
            return
        due = ~self.ready & ((~np.isnan(self.counts)).sum(axis=0) >= warm_up.MIN_DAYS)
        if due.any():
            self._begin(due, ages)

    def _begin(self, series: Array, ages: Array) -> None:
        """Start these series' weekdays, dispersion and level from their remembered days."""
        start = warm_up.start_from(self.counts[:, series], self.exposures[:, series])
        rate = (start.posts.sum(axis=0) + 1e-6) / start.exposure.sum(axis=0)
        self.week.posts[:, series] = warm_up.by_weekday(start.posts)
        self.week.expected[:, series] = warm_up.by_weekday(start.exposure) * rate
        self.dispersion.begin(series, start.dispersion, start.mean, start.freedom)
        self.ready |= series
        factors = self.week.factors(self.dispersion.estimate(self.ready)[0])[0][:, series]
        exposure = start.exposure * np.tile(factors, (warm_up.SPAN_DAYS // 7, 1))
        self.level.begin(series, start.posts, exposure, ages)
        self.streak[series] = self.doubt[series] = self.recent.days[:, :, series] = 0

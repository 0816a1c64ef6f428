"""Which mentions make an outbreak. Days are taken in order, so none is judged by a later one."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import NamedTuple

import polars as pl

# Sources this close in time confirm each other, and an episode's first days settle its place.
ONSET = timedelta(days=3)
# An episode ends after so long without a report.
QUIET = timedelta(days=7)
_USUAL = timedelta(days=28)
_FIRST_REPORT_VOICES, _BACKGROUND_VOICES = 2, 4


class Mention(NamedTuple):
    id: int
    group_id: int
    day: date
    created_at: datetime
    post_id: int | None
    article_id: int | None
    source: int  # An author or an outlet.
    wording: int
    trusted_id: int | None
    country: str
    site: str
    region: str | None
    town: str | None
    is_report: bool
    is_firm: bool
    is_background: bool
    cases: int | None
    deaths: int | None


class Tally(NamedTuple):
    """One day of an episode."""

    posts: int
    articles: int
    voices: int
    reporting_voices: int
    new_sources: int


@dataclass(eq=False)
class Episode:
    """One disease at one site, from its first report until reports stop."""

    site: str  # As it was when the episode opened.
    opened: date
    is_background: bool
    usual: float  # Voices a day, before it.
    mentions: list[Mention] = field(default_factory=list)
    heard: date = date.min

    def take(self, mentions: Sequence[Mention]) -> None:
        self.mentions += mentions
        days = (each.day for each in mentions if each.is_report or self.is_background)
        self.heard = max(self.heard, max(days, default=date.min))

    @property
    def place(self) -> str:
        """The smallest place that half of its first days' mentions name."""
        early = [each for each in self.mentions if each.day < self.opened + ONSET]
        early = [each for each in early if each.is_report] or early
        for names in ([m.town for m in early], [m.region for m in early]):
            tally = Counter(filter(None, names)).most_common(2)
            if (
                tally
                and 2 * tally[0][1] >= len(early)
                and tally[0][1] > sum(n for _, n in tally[1:])
            ):
                return tally[0][0]
        return self.site

    @property
    def settled_site(self) -> str:
        """The site that its place is in."""
        place = self.place
        return next((m.site for m in self.mentions if place in (m.town, m.region)), self.site)

    @property
    def tallies(self) -> dict[date, Tally]:
        tallies, heard = {}, set[int]()
        for day, mentions in _by_day(self.mentions):
            articles = sum(each.article_id is not None for each in mentions)
            reports = voices([each for each in mentions if each.is_report])
            new = {each.source for each in mentions} - heard
            heard |= new
            tallies[day] = Tally(
                len(mentions) - articles, articles, voices(mentions), reports, len(new)
            )
        return tallies


def severity(tallies: Iterable[Tally], *, is_background: bool) -> float:
    """Return 3 + 3 log2(1 + v), for v voices that report it, counted each day. So it is at least 6.

    Background is log2(1 + v) for all its voices, and at most 5.
    """
    if is_background:
        return min(math.log2(1 + sum(each.voices for each in tallies)), 5)
    return 3 + 3 * math.log2(1 + sum(each.reporting_voices for each in tallies))


def voices(mentions: Sequence[Mention]) -> int:
    """Return how many are independent: each source and each copied text counts once."""
    return min(len({each.source for each in mentions}), len({each.wording for each in mentions}))


def find_episodes(mentions: pl.DataFrame) -> Iterator[Episode]:
    """`mentions` has the columns of `Mention`."""
    ordered = mentions.sort("group_id", "country", "created_at", "wording", "site")
    rows = map(Mention._make, ordered.select(Mention._fields).iter_rows())
    for (_, country), own in groupby(rows, lambda each: (each.group_id, each.country)):
        watch = _Watch(country)
        for day, todays in _by_day(own):
            watch.step(day, todays)
        yield from watch.episodes


def _by_day(mentions: Iterable[Mention]) -> list[tuple[date, list[Mention]]]:
    days = defaultdict(list)
    for mention in mentions:
        days[mention.day].append(mention)
    return sorted(days.items())


class _Watch:
    """One disease in one country."""

    def __init__(self, country: str) -> None:
        self.episodes: list[Episode] = []
        self._country = country
        self._open: dict[str, Episode] = {}
        self._loose: list[Mention] = []  # In no outbreak.

    def step(self, day: date, mentions: list[Mention]) -> None:
        self._open = {site: e for site, e in self._open.items() if day - e.heard <= QUIET}
        self._loose = [m for m in self._loose if day - m.day < _USUAL + ONSET] + mentions
        for region in sorted({each.site for each in mentions} - {self._country}):
            self._judge(region, day, [each for each in self._loose if each.site == region])
        # While a region is in the news, its country's name stands for it.
        reach = ONSET if any(m.is_firm and m.site == self._country for m in mentions) else QUIET
        regions = [e for e in self._outbreaks() if day - e.heard < reach]
        if regions and not self._outbreak_at(self._country):
            recent = [m for m in self._loose if m.site == self._country and day - m.day < ONSET]
            latest = max(regions, key=lambda episode: (episode.heard, episode.opened))
            self._give(latest, [each for each in recent if each.day >= latest.mentions[0].day])
        elif national := self._outbreak_at(self._country):
            self._give(national, [each for each in mentions if each.site == self._country])
        else:
            self._judge(self._country, day, self._loose)

    def _outbreaks(self) -> list[Episode]:
        return [episode for episode in self._open.values() if not episode.is_background]

    def _outbreak_at(self, site: str) -> Episode | None:
        episode = self._open.get(site)
        return episode if episode and not episode.is_background else None

    def _judge(self, site: str, day: date, loose: list[Mention]) -> None:
        recent = [each for each in loose if day - each.day < ONSET]
        if episode := self._outbreak_at(site):
            self._give(episode, recent)
            return
        earlier = _by_day(each for each in loose if day - each.day >= ONSET)
        usual = sum(voices(mentions) for _, mentions in earlier) / _USUAL.days
        if _is_first_report(recent, usual):
            first = min(each.day for each in recent if not each.is_background)
            self._give(self._outbreak(site, day, usual), [m for m in recent if m.day >= first])
        elif episode := self._open.get(site):
            episode.take([each for each in recent if each.day == day])
        elif site == self._country and voices(recent) >= max(_BACKGROUND_VOICES, _unusual(usual)):
            self._begin(Episode(site, day, True, usual)).take(recent)

    def _outbreak(self, site: str, day: date, usual: float) -> Episode:
        """The first region to be named carries on an outbreak just told of its country."""
        national = self._outbreak_at(self._country)
        if national and day - national.opened < ONSET:
            self._open[site] = self._open.pop(self._country)
            return national
        return self._begin(Episode(site, day, False, usual))

    def _begin(self, episode: Episode) -> Episode:
        self.episodes.append(episode)
        self._open[episode.site] = episode
        return episode

    def _give(self, episode: Episode, mentions: list[Mention]) -> None:
        episode.take(mentions)
        taken = {each.id for each in mentions}
        self._loose = [each for each in self._loose if each.id not in taken]


def _is_first_report(recent: list[Mention], usual: float) -> bool:
    """A trusted source needs one firm report, or two others. Anyone else needs a second voice."""
    reports = [each for each in recent if each.is_report]
    trusted = [each for each in reports if each.trusted_id]
    if any(each.is_firm for each in trusted) or len({each.wording for each in trusted}) > 1:
        return True
    heard = voices([each for each in recent if not each.is_background])
    return bool(reports) and heard >= max(_FIRST_REPORT_VOICES, _unusual(usual))


def _unusual(usual: float) -> float:
    """Return three Poisson deviations above what the days of an onset usually bring."""
    expected = usual * ONSET.days
    return expected + 3 * math.sqrt(expected)

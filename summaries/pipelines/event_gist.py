"""A stored event's posts, set beside their baseline and the gazetteer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import polars as pl

from detection.core.aliases import plain_words
from detection.core.errors import UserError
from detection.core.geo.precision import PlacedBy
from detection.core.geo.scene import Scene, SceneEvidence
from detection.core.geo.scope import look_up
from detection.core.geo.subject import MIN_WITNESSES
from detection.models import Event
from detection.pipelines.places import region
from summaries.core.account import Account, account, bare_account, name_in_news
from summaries.core.explanation import Explanation
from summaries.core.gist import Gist
from summaries.core.news.other_languages import in_other_languages
from summaries.core.paper.news import TOP_ARTICLES, Link
from summaries.models import Article
from summaries.pipelines import evidence
from summaries.pipelines.news.article_index import EventNews


class EventGist:
    """Unless it `is_contrasted`, no baseline is read, and so no terms or news are found.

    Most alarms are no events, so the place names in their posts are not read either.
    """

    def __init__(self, event: Event, posts: pl.DataFrame, *, is_contrasted: bool) -> None:
        self._event, self._texts, self._is_contrasted = event, posts["text"], is_contrasted
        self._is_event = event.is_topic or event.standing == Event.Standing.EVENT
        self.baseline = (
            evidence.widened_baseline(event, len(posts))
            if is_contrasted
            else evidence.no_baseline()
        )
        self._posts, self._usual = posts, self.baseline.posts.filter(~pl.col("is_old"))["text"]
        self._geotagger = region.load_scope().geotagger
        self._gazetteer = self._geotagger.gazetteer

    @staticmethod
    def read_together(gists: Sequence["EventGist"]) -> None:
        """Have the texts of all these `remembered`."""
        if not gists:
            return
        texts = [side for each in gists for side in (each._texts, each.baseline.posts["text"])]
        Gist.read_together(pl.concat(texts))
        placed = [each for each in gists if each._is_event and not each._event.is_outbreak]
        if sides := [side for each in placed for side in (each._texts, each._usual)]:
            SceneEvidence.read_together(sides, gists[0]._geotagger)

    def words_for_stories(self) -> tuple[dict[str, float], list[str]]:
        """Return the words that rose, and the commonest."""
        if not self._is_contrasted:
            return {}, []
        return self._gist.profile(), self._gist.common_words()

    def explain(self, news: EventNews) -> Explanation:
        if not self._is_contrasted:
            return self._gist.explain_thinly()
        scene = self._scene if news.exists else None
        place_name = name_in_news(scene, self._gazetteer)
        explanation = self._gist.explain(news, place_name)
        if not (scene and place_name and keywords_of(self._event)):
            return explanation
        links = {link.article_id: link for link in explanation.news}
        sought = [self._event.keyword_group.name, place_name]
        for article in in_other_languages(
            news.naming_group(), self._texts, scene.place_id, self._geotagger
        ):
            links.setdefault(article, Link(article, sought, names_area=True))
        return replace(explanation, news=list(links.values())[:TOP_ARTICLES])

    def account(self, explanation: Explanation) -> Account:
        name = self._event.group.name if self._event.group else "topic"
        if not self._is_contrasted:
            return bare_account(name, self._texts, self._scene, self._gazetteer)
        linked = Article.objects.filter(id__in=[link.article_id for link in explanation.news])
        headlines = sorted(linked.values_list("title", flat=True))
        scene = self._evidence.scene(headlines) if headlines and self._is_event else self._scene
        return account(self._gist, self._texts, scene, self._gazetteer, otherwise=name)

    @cached_property
    def _gist(self) -> Gist:
        keywords, excess = keywords_of(self._event), excess_of(self._event)
        return Gist(self._posts, self.baseline.posts, keywords, self._address(), excess)

    @cached_property
    def _evidence(self) -> SceneEvidence:
        witnessed, excess = _with_witnesses(self._event, self._posts), excess_of(self._event)
        return SceneEvidence(witnessed, self._gist.voices, self._usual, excess, self._geotagger)

    @cached_property
    def _scene(self) -> Scene | None:
        if self._is_event:
            return self._evidence.scene()
        return None if self._evidence.home is None else Scene(self._evidence.home, [])

    def _address(self) -> str:
        """Return the area's name, then those of its region and country, which explain nothing."""
        area = self._event.area
        if area.is_everywhere or not self._is_contrasted:
            return ""
        try:
            return f"{area.name}, {self._gazetteer.label(look_up(area.name, self._gazetteer))}"
        except UserError:
            return area.name


def excess_of(event: Event) -> float:
    """Return the share that was not expected, to the nearest twentieth. Alarms expect voices."""
    seen = event.post_count if event.is_topic else event.voice_count or event.post_count
    return round(20 * (1 - event.expected_count / max(seen, 1))) / 20


def keywords_of(event: Event) -> list[str]:
    """Return the group's name, then its aliases. A group that matches by sentiment has no words."""
    words = plain_words(event.group.aliases) if event.group else []
    return [event.keyword_group.name, *words] if words else []


def _with_witnesses(event: Event, posts: pl.DataFrame) -> pl.DataFrame:
    """A post that was placed by its text is no witness, unless that put it in the alarm's area."""
    if not (event.is_topic or event.area.is_everywhere):
        return posts
    posts = posts.with_columns(pl.when(pl.col("placed_by") != PlacedBy.TEXT.value).then("lon"))
    return (
        posts
        if posts["lon"].count() >= MIN_WITNESSES
        else posts.with_columns(lon=pl.lit(None, pl.Float64))
    )

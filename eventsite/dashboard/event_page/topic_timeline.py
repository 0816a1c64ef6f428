"""A topic's timeline, with the posts and the news of each frame."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from detection.models import Post
from detection.models.post import post_keys
from eventsite.events.reports import Report
from summaries.models import NewsLink
from summaries.models.topic_summary import Timeline


@dataclass(frozen=True)
class Frame:
    start: datetime
    stop: datetime
    posts: int
    terms: list[tuple[str, float]]
    top: list[Post]
    news: list[NewsLink]

    @property
    def last_moment(self) -> datetime:
        return self.stop - timedelta(seconds=1)


def frames_of(report: Report) -> list[Frame]:
    """An article goes in the last frame to begin before it. An erased post is left out."""
    if not (timeline := Timeline.objects.filter(event=report.event).first()):
        return []
    stored = timeline.frames
    keys = [post_keys(frame["top"]) for frame in stored]
    posts = Post.objects.by_key(key for of_frame in keys for key in of_frame)
    frames = [
        Frame(
            datetime.fromisoformat(frame["start"]),
            datetime.fromisoformat(frame["stop"]),
            frame["posts"],
            frame["terms"],
            top=[posts[key] for key in of_frame if key in posts],
            news=[],
        )
        for frame, of_frame in zip(stored, keys, strict=True)
    ]
    for link in sorted(report.news, key=lambda link: link.article.published_at) if frames else []:
        begun = [frame for frame in frames if frame.start <= link.article.published_at]
        (begun or frames[:1])[-1].news.append(link)
    return frames

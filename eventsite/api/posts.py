"""`POST /api/v1/posts/`."""

from dataclasses import asdict
from typing import IO, Annotated, Any

import msgspec
import polars as pl
from django.conf import settings
from django.utils import timezone
from drf_spectacular.utils import Direction, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import APIException, NotFound, ParseError, PermissionDenied
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response

from detection.core.errors import printable
from detection.models.source import Source
from detection.pipelines.live import receiving
from detection.sources.posts.batch import read_objects
from eventsite.accounts.roles import Role, has_role
from eventsite.api.base import ApiView, BaseSerializer
from eventsite.api.schema import Schema, error

MAX_BYTES = 20_000_000
MAX_POSTS = 50_000


class NewPost(msgspec.Struct):
    """One post. A value that makes no sense rejects this post alone."""

    created_at: Annotated[str, msgspec.Meta(description="ISO 8601. Without a zone, the site's.")]
    text: str
    id: str | None = None
    author: str | None = None
    lon: float | None = None
    lat: float | None = None
    place: str | None = None
    profile_location: str | None = None
    lang: str | None = None
    is_retweet: bool | None = None


class Batch(msgspec.Struct):
    posts: Annotated[list[NewPost], msgspec.Meta(max_length=MAX_POSTS)]
    collector: str = ""


def _batch_schema() -> dict[str, Any]:
    """Return `Batch` in OpenAPI 3.0, which writes "or null" in its own way."""
    batch, post = map(msgspec.json.schema(Batch)["$defs"].get, ("Batch", "NewPost"))
    for name, field in post["properties"].items():
        if "anyOf" in field:
            post["properties"][name] = field["anyOf"][0] | {"nullable": True}
    batch["properties"]["posts"]["items"] = post
    batch["properties"]["collector"]["description"] = "Its name, if the API has more than one."
    return dict(batch)


class RejectionSerializer(BaseSerializer):
    index = serializers.IntegerField(help_text="In `posts`, from 0.")
    reason = serializers.CharField()


class ReceiptSerializer(BaseSerializer):
    stored = serializers.IntegerField(help_text="New. They are counted by the next run.")
    repeated = serializers.IntegerField(help_text="Stored before.")
    out_of_scope = serializers.IntegerField(help_text="Only counted.")
    erased = serializers.IntegerField(help_text="Refused: they or their authors were erased.")
    expired = serializers.IntegerField(help_text="Refused: their days have been purged.")
    rejected = RejectionSerializer(many=True)


class TooLargeError(APIException):
    status_code = 413


class ConflictError(APIException):
    status_code = 409


class BatchParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], *args: Any, **kwargs: Any) -> Any:
        if len(body := stream.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise TooLargeError(f"A batch may have at most {MAX_BYTES // 1_000_000} MB.")
        try:
            return msgspec.json.decode(body, type=Batch)
        except (ValueError, RecursionError) as problem:
            raise ParseError(str(problem)) from problem


class BatchSchema(Schema):
    def _get_request_body(self, direction: Direction = "request") -> dict[str, Any]:
        return {"required": True, "content": {"application/json": {"schema": _batch_schema()}}}


class PostIntake(ApiView):
    schema = BatchSchema()
    parser_classes = [BatchParser]

    @extend_schema(
        "add_posts",
        responses={
            200: ReceiptSerializer,
            409: error("The collector is paused or at its disk cap, or several could be meant."),
            413: error("The body is over 20 MB."),
        },
    )
    def post(self, request: Request) -> Response:
        """Store a batch of posts through a collector of the kind `api`. For annotators and admins.

        Sending a batch again changes nothing, so it is safe to retry.
        """
        if settings.DEMO or not has_role(request.user, Role.ANNOTATOR):
            raise PermissionDenied("Only annotators and admins can add posts, and not to the demo.")
        if not isinstance(batch := request.data, Batch):
            raise ParseError("The body is empty.")
        source, now = _collector(batch.collector), timezone.now()
        posts = read_objects(
            msgspec.to_builtins(batch.posts), now=now, time_zone=settings.TIME_ZONE
        )
        try:
            receipt = receiving.receive_batch(source, posts, now=now)
        except receiving.CapReachedError as problem:
            receiving.note_failure(source, str(problem), is_capped=True)
            raise ConflictError(f"Collector {source}: {problem}.") from problem
        bad = (
            posts.drop_nulls("problem").select(index=pl.col("row") - 1, reason="problem").to_dicts()
        )
        return Response(ReceiptSerializer(asdict(receipt) | {"rejected": bad}).data)


def _collector(name: str) -> Source:
    sources = Source.objects.current().filter(kind=Source.Kind.API)
    found = list(sources.filter(name=printable(name)) if name else sources)
    if not found:
        raise NotFound("No such collector. An admin can add one of the kind `api`, with a scope.")
    if len(found) > 1:
        raise ConflictError("There are several collectors; name one in `collector`.")
    if not found[0].is_enabled:
        raise ConflictError(f"Collector {found[0]} is paused.")
    return found[0]

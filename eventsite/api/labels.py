"""`/api/v1/labels/`, and a person's own label of an event."""

from datetime import UTC

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import Event, Label
from detection.pipelines.review.labels import ANSWERS, set_label
from eventsite.accounts.blindness import reveal_labels, visible_labels
from eventsite.accounts.roles import Role, has_role, person
from eventsite.api import paging
from eventsite.api.base import ApiView, BaseSerializer, id_field


class AnswersSerializer(BaseSerializer, serializers.ModelSerializer[Label]):
    class Meta:
        model = Label
        fields: tuple[str, ...] = ANSWERS


class LabelSerializer(AnswersSerializer):
    event = serializers.IntegerField(source="event_id")
    user = serializers.CharField(source="user.username")
    labelled_at = serializers.DateTimeField(default_timezone=UTC)

    class Meta(AnswersSerializer.Meta):
        fields = ("event", "user", *ANSWERS, "labelled_at")


class LabelQuery(BaseSerializer):
    event = id_field(required=False)
    user = serializers.CharField(required=False, help_text="A user's name.")
    verdict = serializers.ChoiceField(Label.Verdict.values, required=False)
    everyone = serializers.BooleanField(
        default=False, help_text="For admins: also the labels that are hidden from them."
    )


class LabelList(ApiView):
    @extend_schema(
        "list_labels",
        parameters=[LabelQuery, paging.PageQuery],
        responses=paging.page_of(LabelSerializer),
    )
    def get(self, request: Request) -> Response:
        """Labels. Whoever can label sees others' labels of an alarm only once theirs is in."""
        query = LabelQuery.of_query(request)
        if query["everyone"] and not has_role(request.user, Role.ADMIN):
            raise PermissionDenied("Only an admin can ask for everyone's labels.")
        labels = (reveal_labels if query["everyone"] else visible_labels)(person(request))
        lookups = {"event": "event", "user": "user__username", "verdict": "verdict"}
        chosen = {lookup: query[name] for name, lookup in lookups.items() if name in query}
        return paging.page(request, labels.filter(**chosen).select_related("user"), LabelSerializer)


class OwnLabel(ApiView):
    parser_classes = [JSONParser]

    @extend_schema("get_label", tags=["labels"], responses=LabelSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Your label of this alarm."""
        label = get_object_or_404(Label, event__id=id, user=person(request))
        return Response(LabelSerializer(label).data)

    @extend_schema(
        "set_label", tags=["labels"], request=AnswersSerializer, responses=LabelSerializer
    )
    def put(self, request: Request, id: int) -> Response:
        """Label this alarm, in place of any label that you gave it before. For annotators."""
        event, answers = _to_label(request, id), AnswersSerializer(data=request.data)
        answers.is_valid(raise_exception=True)
        label = set_label(event, person(request).id, answers.validated_data, now=timezone.now())
        return Response(LabelSerializer(label).data)

    @extend_schema("delete_label", tags=["labels"], responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Take your label back. The event's history keeps it."""
        set_label(_to_label(request, id), person(request).id, None, now=timezone.now())
        return Response(status=status.HTTP_204_NO_CONTENT)


def _to_label(request: Request, event_id: int) -> Event:
    if not has_role(request.user, Role.ANNOTATOR):
        raise PermissionDenied("Only annotators and admins can label.")
    return get_object_or_404(Event, id=event_id)

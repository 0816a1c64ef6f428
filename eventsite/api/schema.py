"""What the OpenAPI document says of every operation."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction, OpenApiResponse
from rest_framework import serializers

_ERRORS = {
    "400": "A parameter or the body is wrong.",
    "401": "There is no valid token or session.",
    "403": "The user's role does not allow it.",
    "404": "There is no such thing.",
    "429": "Too many requests.",
    "503": "The database is busy or not available. Wait, then send the request again.",
}
_RETRY_AFTER = {"description": "How many seconds to wait.", "schema": {"type": "integer"}}


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    errors = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()),
        required=False,
        help_text="What is wrong with each parameter or field.",
    )


def error(description: str) -> OpenApiResponse:
    return OpenApiResponse(ErrorSerializer, description)


class Schema(AutoSchema):
    def _is_list_view(self, serializer: Any = None) -> bool:
        """Every answer is an object, even one that holds a list."""
        return False

    def _get_request_body(self, direction: Direction = "request") -> dict[str, Any] | None:
        body: dict[str, Any] | None
        body = super()._get_request_body(direction)  # type: ignore[no-untyped-call]
        return body and body | {"required": True}

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        errors = _ERRORS | ({"415": "The type of body is wrong."} if self.method != "GET" else {})
        shared = {
            code: self._get_response_for_code(error(text), code)  # type: ignore[no-untyped-call]
            for code, text in errors.items()
        }
        for code in ("429", "503"):
            shared[code]["headers"] = {"Retry-After": _RETRY_AFTER}
        if self.method == "GET":
            shared["304"] = {"description": "`If-None-Match` names the present `ETag`."}
        return dict(sorted((shared | super()._get_response_bodies(direction)).items()))

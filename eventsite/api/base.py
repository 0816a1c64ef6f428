"""What every part of the API shares: ETags, throttling, one shape of error, checked parameters."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.utils.decorators import method_decorator
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle
from rest_framework.views import APIView

from eventsite.api.schema import Schema

MAX_ID = 2**63 - 1


class Throttle(UserRateThrottle):
    def get_rate(self) -> str:
        return f"{settings.API_REQUESTS_A_MINUTE}/minute"


@method_decorator([conditional_page, cache_control(private=True, no_cache=True)], name="dispatch")
class ApiView(APIView):
    schema = Schema()
    throttle_classes = [Throttle]


class BaseSerializer(serializers.Serializer[Any]):
    """The fields of a request or an answer."""

    @classmethod
    def of_query(cls, request: Request) -> dict[str, Any]:
        """Return the query's parameters, or refuse the request."""
        given = cls(data=request.query_params.dict())
        given.is_valid(raise_exception=True)
        return dict(given.validated_data)


def refuse_blank(request: Request, names: Iterable[str]) -> None:
    """A page's form sends its fields blank. From a program, that is a variable left unset."""
    if blank := [name for name in names if request.query_params.get(name, "-").strip() == ""]:
        raise serializers.ValidationError(dict.fromkeys(blank, "This field may not be blank."))


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MAX_ID, **options)

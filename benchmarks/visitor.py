"""Sign an admin in. Print the cookies and headers to send, and each given path's queries."""

import json
import sys
from urllib.parse import quote

import django


def main(paths: list[str]) -> None:
    django.setup()
    from django.conf import settings
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from detection.models import Event

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get_or_create(username="benchmark", is_superuser=True)[0])
    events = Event.objects.events().filter(kind=Event.Kind.ALARM, in_story__isnull=False)
    if largest := events.order_by("-post_count").values_list(
        "id", "in_story__story", "group__name"
    ):
        event, story, group = largest[0]
        paths = [path.format(event=event, story=story, group=quote(group)) for path in paths]
    queries = {}
    for path in (path for path in paths if "{" not in path):
        with CaptureQueriesContext(connection) as made:
            client.get(path)
        queries[path] = len(made)
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    headers = {"X-CSRFToken": cookies[settings.CSRF_COOKIE_NAME]}
    print(json.dumps({"cookies": cookies, "headers": headers, "queries": queries}))


if __name__ == "__main__":
    main(sys.argv[1:])

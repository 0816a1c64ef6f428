"""Clients of the API."""

from django.contrib.auth.models import User
from django.test import Client

from eventsite.accounts.roles import Role, set_role
from eventsite.models import Token


def client_as(name, role=Role.VIEWER):
    user = User.objects.create(username=name)
    set_role(user, role)
    return Client(headers={"Authorization": f"Token {Token.issue(user)}"})


def every(client, address):
    """Return the results of every page."""
    results = []
    while address:
        page = client.get(address).json()
        results += page["results"]
        address = page["next"]
    return results


class Mirror:
    """Knows nothing but the changes feed."""

    def __init__(self, client):
        self.client, self.cursor, self.events = client, "", {}

    def pull_page(self, size=50):
        query = {"page_size": size} | ({"cursor": self.cursor} if self.cursor else {})
        page = self.client.get("/api/v1/changes/", query).json()
        self.events |= {event["id"]: event for event in page["results"]}
        self.cursor = page["cursor"]
        return page

    def catch_up(self):
        """Return the ids that came."""
        pages = [self.pull_page()]
        while pages[-1]["next"]:
            pages.append(self.pull_page())
        return {event["id"] for page in pages for event in page["results"]}

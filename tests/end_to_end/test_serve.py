import json

import httpx

from eventsite.embedded import valkey
from tests.feed_server import rss


def test_beat_catches_up_on_missed_days_and_polls_feeds(installation, files, feed_server):
    installation.run("import_keywords", files["keywords"])
    installation.run("import_posts", files["posts"])
    installation.run("feeds", "--allow-host", feed_server.host)
    installation.run("import_news", f"{feed_server.url}/feed", "--follow")
    feed_server.feed = rss("Canal bank collapses", published="Sun, 21 Mar 2021 15:00:00 GMT")
    headers = {"Authorization": f"Token {installation.run('create_token', 'client').strip()}"}
    assert json.loads(installation.run("export_events")) == []

    with installation.serving() as server:

        def linked_titles():
            events = httpx.get(f"{server.site}/api/v1/events/", headers=headers).json()["results"]
            return {article["title"] for event in events for article in event["news"]}

        assert installation.wait_for(linked_titles) == {"Canal bank collapses"}
        assert "already serving" in installation.fail("serve", "--port", "0")
        installation.run("stop")
        assert server.wait(timeout=60) == 0
        assert server.stderr.read() == ""
    assert not valkey.is_running(installation.home)


def test_the_worker_and_beat_end_when_serve_is_killed(installation):
    with installation.serving() as server:
        installation.wait_for(lambda: "Feeds:     last ran" in installation.run("status"))
        server.kill()
        # They share its standard error, which closes only when the last of them has ended.
        assert server.communicate(timeout=60)[1] == ""
    assert "Web site:  stopped" in installation.run("status")

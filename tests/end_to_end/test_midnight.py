"""`serve` under libfaketime, whose clock the test moves past the installation's own midnight."""

import time
from datetime import datetime
from pathlib import Path

import httpx

from tests.programs import require
from tests.study import background, burst, write_posts


def test_a_days_event_becomes_final_when_midnight_passes(installation, files, tmp_path):
    found = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    library, clock = require(found, "libfaketime"), tmp_path / "clock"

    def set_clock(instant):
        offset = datetime.fromisoformat(instant).timestamp() - time.time()
        clock.with_suffix(".new").write_text(f"{offset:+.0f}")
        clock.with_suffix(".new").replace(clock)

    installation.env["EVENTSITE_TIME_ZONE"] = "Asia/Tokyo"  # In UTC the day does not change.
    write_posts(files["posts"], background(range(21)) + burst(20))
    installation.run("import_keywords", files["keywords"])
    installation.run("import_posts", files["posts"])
    headers = {"Authorization": f"Token {installation.run('create_token', 'client').strip()}"}
    set_clock("2021-03-21T23:50+09:00")
    faked = {
        "LD_PRELOAD": str(library),
        "FAKETIME_TIMESTAMP_FILE": str(clock),
        "FAKETIME_CACHE_DURATION": "1",
        "NO_FAKE_STAT": "1",
    }
    with installation.serving(**faked) as server:

        def alarms(*, provisional):
            page = httpx.get(
                f"{server.site}/api/v1/events/?kind=alarm", headers=headers, timeout=60
            )
            events = page.json()["results"]
            return {(e["id"], e["end"]) for e in events if e["provisional"] == provisional}

        before = installation.wait_for(lambda: alarms(provisional=True))
        assert {end for _id, end in before} == {"2021-03-21"}
        assert not alarms(provisional=False)
        set_clock("2021-03-22T00:00:30+09:00")
        assert installation.wait_for(lambda: alarms(provisional=False)) == before

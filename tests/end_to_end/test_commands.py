import csv
import io
import json
import os
import shutil
import signal

import pytest

from eventsite.embedded import layout, postgres, valkey


def test_analyse_prints_the_events_and_a_second_run_changes_nothing(installation, files):
    command = ["analyse", files["posts"], "--keywords", files["keywords"], "--news", files["news"]]
    printed = installation.run(*command)
    assert "2021-03-21  Flood in Leeds" in printed
    assert "“Canal bank collapses in Leeds” (news)." in printed
    exported = installation.run("export_events", "--format", "json")
    assert installation.run(*command) == printed
    assert installation.run("export_events") == exported
    assert {event["area"]["name"] for event in json.loads(exported)} == {"Leeds"}
    assert "Events:    2 among 3 alarms" in installation.run("status")
    installation.run("stop")
    assert "Database:  embedded, stopped" in installation.run("status")


def test_two_first_runs_at_once_store_each_post_once(installation, files):
    processes = [installation.start("import_posts", files["posts"]) for _ in range(2)]
    messages = sorted(process.communicate(timeout=180)[1] for process in processes)
    assert ": 0 posts stored, 160 already known" in messages[0]
    assert ": 160 posts stored" in messages[1]


def test_a_killed_database_comes_back_and_a_deleted_home_does_not(installation, files):
    installation.run("import_posts", files["posts"])
    pid = int((installation.home / "postgres" / "postmaster.pid").read_text().split()[0])
    os.kill(pid, signal.SIGKILL)
    assert installation.run("export_posts").count("\n") == 161
    shutil.rmtree(installation.home)
    assert installation.run("export_posts").count("\n") == 1


def test_a_home_can_be_renamed_while_its_server_runs(installation, files):
    old_home = installation.home.with_name("old")
    installation.run("import_posts", files["posts"], EVENTSITE_HOME=str(old_home))
    old_home.rename(installation.home)
    assert installation.run("export_posts").count("\n") == 161
    assert not layout.postgres_socket(old_home).exists()


def test_the_users_own_servers_replace_the_embedded_ones(installation, files, tmp_path):
    servers = tmp_path / "servers"
    postgres.start(servers)
    valkey.start(servers)
    own = {
        "DATABASE_URL": f"postgres://eventsite@/postgres?host={layout.socket_folder(servers)}",
        "CELERY_BROKER_URL": layout.broker_url(servers),
    }
    try:
        installation.run("import_keywords", files["keywords"], **own)
        installation.run("import_posts", files["posts"], **own)
        with installation.serving(**own):
            installation.wait_for(lambda: json.loads(installation.run("export_events", **own)))
        assert not (installation.home / "postgres").exists()
        assert not (installation.home / "valkey.log").exists()
    finally:
        valkey.stop(servers)
        postgres.stop(servers)
    assert "the database failed" in installation.fail("detect", **own)


def test_file_commands_answer_row_for_row_without_a_home(installation, tmp_path):
    counts, texts = tmp_path / "counts.csv", tmp_path / "texts.csv"
    days = enumerate([8, 12, 8, 12, 8, 12, 10, 17], 1)
    counts.write_text("series,day,count\n" + "".join(f"a,2021-05-0{d},{n}\n" for d, n in days))
    texts.write_text('text\nI have been in bed with flu all week\n""\nCup fever grips the city\n')
    lines = installation.run("score_counts", counts, "--detector", "c1").splitlines()
    assert lines[0] == "series,day,count,expected,threshold,score,signal"
    assert lines[-2:] == ["a,2021-05-07,10,,,,", "a,2021-05-08,17,10.0,16.0,3.5,1"]
    verdicts = list(csv.DictReader(io.StringIO(installation.run("classify", texts))))
    assert (len(verdicts), verdicts[0]["keep"], verdicts[2]["keep"]) == (3, "1", "0")
    assert not installation.home.exists()


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (["score_counts", "absent.csv"], {}, "absent.csv: No such file"),
        (["detect"], {"EVENTSITE_TIME_ZONE": "Mars"}, "'Mars' is no zone"),
        (["detect"], {"EVENTSITE_METHOD": "fast"}, "neither best nor paper"),
        (["detect"], {"EVENTSITE_MIN_MU_MAX": "high"}, "'high' is not a number"),
        (["detect"], {"DATABASE_URL": "sqlite:///x.db"}, "DATABASE_URL: expected postgres://"),
        (["import_posts", "real.csv"], {"EVENTSITE_DEMO": "1"}, "simulated data only"),
    ],
)
def test_an_expected_failure_is_one_line(installation, arguments, env, cause):
    assert cause in installation.fail(*arguments, **env)

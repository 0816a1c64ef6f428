import os
import time

import pytest
from django.core.management import call_command

from detection.pipelines.posts import rejected_files
from eventsite.privacy import erasure

TWEET = "1400000000000000123"
POSTS = f"""id,created_at,text,author,lon,lat
1,2021-03-01T12:00:00Z,=my cellar,@ann,-1.5,53.8
2,soon,by ann,@ann,-1.5,53.8
3,2021-03-01T12:00:00Z,unparsed, by ann,@ann,-1.5,53.8
4,soon,=my cellar,,-1.5,53.8
{TWEET},soon,a tweet,bob,-1.5,53.8
at://did:plc:a/app.bsky.feed.post/3k,soon,a skeet,cy,-1.5,53.8
7,soon,"=kept, as ""it"" was",dee,-1.5,53.8
"""


@pytest.fixture
def rejected(study, write, rejected_folder):
    study.watch()
    call_command("import_posts", str(write(POSTS).path))
    return next(rejected_folder.iterdir())


def test_erasing_drops_their_rejected_rows_and_no_others(rejected):
    before, written_at = rejected.read_text().splitlines(), rejected.stat().st_mtime
    erasure.erase_author(erasure.author_of(erasure.find_post("1")))
    assert rejected.read_text().splitlines() == [before[0], *before[4:]]
    erasure.erase_post(TWEET)
    erasure.erase_post("https://bsky.app/profile/did:plc:a/post/3k")
    assert rejected.read_text().splitlines() == [before[0], before[-1]]
    assert rejected.stat().st_mode & 0o777 == 0o600
    assert rejected.stat().st_mtime == pytest.approx(written_at, abs=1e-3)


def test_an_edited_file_is_named_and_stops_no_erasure(rejected, caplog):
    rejected.write_bytes(b"id;text\n1;caf\xe9\n")
    assert len(erasure.erase_author(erasure.author_named("@ann"))) == 1
    assert f"{rejected} has been edited" in caplog.text


def test_a_purge_names_old_files_first_and_then_deletes_them(rejected, capsys):
    call_command("purge", days=30, yes=True)
    os.utime(rejected, (0, time.time() - 32 * 86_400))
    call_command("purge", days=30)
    assert "rejected rows to delete from the home: 1" in capsys.readouterr().out
    assert rejected.exists()
    call_command("purge", days=30, yes=True)
    assert not rejected.exists()


def test_importing_the_file_again_does_not_bring_an_erased_authors_rows_back(rejected, write):
    erasure.erase_author(erasure.author_of(erasure.find_post("1")))
    rejected.unlink()
    call_command("import_posts", str(write(POSTS).path))
    (again,) = (path.read_text() for path in rejected.parent.iterdir())
    assert ("@ann" in again, "bob" in again) == (False, True)


def test_the_draft_of_a_killed_erasure_goes_with_the_next(rejected):
    rejected.with_suffix(".new").write_bytes(rejected.read_bytes())
    rejected_files.drop_erased()
    assert not rejected.with_suffix(".new").exists()

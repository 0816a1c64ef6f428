"""What someone sees on their first commands."""

import pytest
from django.core.management import call_command

from detection.core.errors import UserError
from detection.models import KeywordGroup
from tests.study import KEYWORDS, posts_on, write_posts


def test_a_mistyped_name_changes_nothing(db, write):
    keywords = str(write(KEYWORDS).path)
    with pytest.raises(UserError, match=r"^psots.csv: No such file"):
        call_command("analyse", "psots.csv", "--keywords", keywords)
    assert not KeywordGroup.objects.exists()


def test_a_small_file_is_told_what_was_watched_and_what_is_missing(db, tmp_path, capsys):
    posts = str(write_posts(tmp_path / "posts.csv", posts_on(0, 3)))
    call_command("analyse", posts)
    said = capsys.readouterr().err
    assert "Watching the 158 shipped groups" in said
    assert "0 events among 0 alarms, in 1 collected day.\nThat is too little history" in said
    call_command("analyse", posts)
    call_command("build_areas")
    said = capsys.readouterr().err
    assert "shipped" not in said
    assert said.endswith("nowhere has enough located posts within 7 km.\n")


def test_a_token_makes_no_twin_of_a_person(admin_user):
    with pytest.raises(UserError, match="did you mean 'admin'"):
        call_command("create_token", "Admin")

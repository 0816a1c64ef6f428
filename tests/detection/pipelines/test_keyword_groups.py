from django.contrib.auth.models import User

from detection.models import Installation, KeywordGroup, Match
from detection.pipelines.keywords import keyword_groups, keyword_preview
from detection.sources.keywords import GroupDefinition
from tests.study import posts_on


def test_saving_and_stopping_a_group_match_again_and_leave_a_history(study):
    user = User.objects.create_user("admin")
    study.watch()
    study.add(posts_on(0, 2) + posts_on(0, 3, "under water"))
    edited = [GroupDefinition("weather", "flood", ["flood", "under water"])]
    for _ in range(2):
        keyword_groups.save_groups(edited, user_id=user.id)
    assert Match.objects.count() == 3
    group = KeywordGroup.objects.get()
    keyword_groups.stop_watching(group.id, user_id=user.id)
    assert Match.objects.count() == 0
    keyword_groups.save_groups(edited, user_id=user.id)
    assert Match.objects.count() == 3
    assert list(group.changes.values_list("kind", "user", "added", "removed")) == [
        ("resumed", user.id, [], []),
        ("stopped", user.id, [], []),
        ("edited", user.id, ["under water"], ["flooded"]),
        ("added", None, ["flood", "flooded"], []),
    ]


def test_a_preview_counts_each_alias_among_the_latest_posts(study, monkeypatch):
    assert keyword_preview.preview(["fever"]).searched == 0
    monkeypatch.setattr(keyword_preview, "POSTS", 6)
    study.watch()
    texts = ["a fever", "hay fever", "fever and chills", "lunch", "والحمى", "a fever"]
    study.add(posts_on(0, 5, "old fever") + [posts_on(1, 1, text)[0] for text in texts])
    found = keyword_preview.preview(["fever", "-hay fever", "chills", "حمى", "ague"])
    assert (found.searched, found.matched) == (6, 4)
    assert found.by_alias == [("fever", 3), ("chills", 1), ("حمى", 1), ("ague", 0)]
    assert sorted(post["text"] for post in found.examples) == [
        "a fever",
        "fever and chills",
        "والحمى",
    ]
    assert keyword_preview.preview(["ague"]).examples == []


def test_the_same_examples_again_change_nothing(study):
    examples = study.file("text,keep\nthe road is under water,1\nswamped with emails,0\n")
    assert [study.watch(noise_filter=examples).changed for _ in range(2)] == [1, 0]


def test_the_shipped_groups_and_filter_read_arabic(study):
    study.add(
        posts_on(0, 2, "من أمس وأنا تعبانة بالحمى وراسي يوجعني")
        + posts_on(0, 1, "حمى المونديال تجتاح المقاهي")
    )
    assert sorted(Match.objects.filter(group__name="fever").values_list("kept", flat=True)) == [
        False,
        True,
        True,
    ]


def test_matches_of_an_older_matcher_are_made_again_once(study):
    study.watch()
    study.add(posts_on(0, 1, "a flood"))
    Match.objects.all().delete()
    Installation.objects.update_or_create(pk=1, defaults={"matcher_version": 0})
    keyword_groups.update_matches()
    assert Match.objects.all().delete()[0] == 1
    keyword_groups.update_matches()
    assert not Match.objects.exists()


def test_adding_the_shipped_aliases_keeps_what_a_team_chose(study):
    for aliases in (["pain", "agony", "ouchie"], ["pain", "ouchie"]):
        keyword_groups.save_groups([GroupDefinition("mine", "pain", aliases)], user_id=None)
    keyword_groups.add_shipped(user_id=None)
    group = KeywordGroup.objects.get(name="pain")
    asked = {"pain", "en:pain", "en:agony", "ouchie", "fr:douleur"}
    assert asked & set(group.aliases) == {"en:pain", "ouchie", "fr:douleur"}
    assert group.event_type.name == "mine"
    assert keyword_groups.add_shipped(user_id=None) == 0

import html
import re

import numpy as np
import polars as pl
import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.template import Context, Template

from detection.core.errors import UserError
from detection.core.filters.features import Recipe
from detection.core.filters.linear import Filter
from detection.core.text.tokens import tokenise
from detection.models import Classifier, Match, Post
from detection.models.topic import ClusterPost
from detection.pipelines.db import locks
from detection.pipelines.events.posts import PostSet
from detection.pipelines.filters import classifiers, corrections, questions
from detection.pipelines.keywords import keyword_groups
from detection.pipelines.posts import recent_posts
from detection.sources.keywords import GroupDefinition
from eventsite.accounts import roles
from eventsite.jobs.runner import run_jobs
from tests.study import NOW, day, posts_on

OWN = "own-weather"
RIVERS = [f"the river flooded lane{n}" for n in range(12)]
INBOXES = [f"flooded with emails from firm{n}" for n in range(12)]


@pytest.fixture
def admin(study, client):
    user = User.objects.create_superuser("admin")
    client.force_login(user)
    study.analyse([posts_on(0, 1, text)[0] for text in RIVERS + INBOXES])
    return user


def counted(study):
    return study.counts(area="Everywhere")[day(0)]


def answer(client, text, word, name=OWN, **extra):
    post = Post.objects.get(text=text)
    fields = {"filter": name, "created_at": post.created_at.isoformat(), "id": post.id}
    return client.post("/filters/correct/", {**fields, "answer": word}, **extra)


def page(client, name=OWN):
    return client.get("/filters/", {"filter": name}).text


def offered(client, name=OWN):
    found = re.search(r"<blockquote[^>]*>(.*?)</blockquote>", page(client, name))
    return found and html.unescape(found[1])


def test_a_correction_counts_at_once_lasts_through_rematching_and_can_be_undone(
    study, client, admin
):
    answer(client, INBOXES[0], "drop")
    assert counted(study) == 23
    keyword_groups.save_groups([GroupDefinition("weather", "flood", ["flooded"])], user_id=admin.id)
    study.build_areas()
    study.detect()
    assert counted(study) == 23
    answer(client, INBOXES[0], "undo")
    assert counted(study) == 24
    assert corrections.labels(OWN).is_empty()


def test_an_answered_or_skipped_post_is_not_offered_again(client, admin):
    seen = []
    for word in ("keep", "skip", "drop", "skip"):
        seen.append(offered(client))
        answer(client, seen[-1], word)
    assert len({*seen, offered(client)}) == 5
    assert len(corrections.labels(OWN)) == 2


def press_u(client):
    """Return whether the key had anything to undo."""
    forms = re.findall("<form.*?</form>", page(client), re.DOTALL)
    for form in (form for form in forms if 'data-key="U"' in form):
        return client.post(
            "/filters/correct/", dict(re.findall(r'name="(\w+)" value="(.*?)"', form))
        )
    return False


def test_u_undoes_the_last_answer_or_skip_and_no_other(client, admin):
    answer(client, INBOXES[0], "drop")
    skipped = offered(client)
    answer(client, skipped, "skip")
    assert press_u(client)
    assert (offered(client), len(corrections.labels(OWN))) == (skipped, 1)
    answer(client, RIVERS[0], "keep")
    assert [bool(press_u(client)) for _ in "ab"] == [True, False]
    assert corrections.labels(OWN)["text"].to_list() == [INBOXES[0]]


def test_nobody_replaces_or_undoes_anothers_answer_unawares(client, admin, signed_in):
    answer(client, INBOXES[0], "drop")
    other = signed_in("annotator")
    for word in ("keep", "undo"):
        answer(other, INBOXES[0], word)
        assert "nothing was saved" in page(other)
    assert corrections.labels(OWN)["keep"].to_list() == [False]


def test_retraining_changes_nothing_until_adopted_and_can_be_rolled_back(study, client, admin):
    first = classifiers.in_use(OWN)
    for texts, word in ((RIVERS[:8], "keep"), (INBOXES[:8], "drop")):
        for text in texts:
            answer(client, text, word)
    client.post("/filters/retrain/", {"filter": OWN})
    assert client.get("/filters/progress/", {"filter": OWN}).status_code == 204
    run_jobs()
    assert "It does better than the version in use" in page(client)
    assert "Tested on 16 labels" in page(client)
    assert counted(study) == 16
    new = Classifier.objects.filter(name=OWN).latest("id")
    client.post(f"/settings/filters/{new.id}/adopt/")
    run_jobs()
    assert counted(study) == 12
    client.post(f"/settings/filters/{new.id}/roll-back/")
    run_jobs()
    assert (counted(study), classifiers.in_use(OWN)) == (16, first)


@pytest.mark.parametrize(("trained_at", "kept"), [(None, 1), (NOW, 0)])
def test_detection_renews_an_earlier_shipped_filter_but_not_a_taught_one(study, trained_at, kept):
    drops_all = Filter(Recipe.ILLNESS, intercepts=-np.ones(3)).to_bytes()
    Classifier.objects.filter(name="illness").delete()
    Classifier.objects.create(
        name="illness", recipe="illness", weights=drops_all, is_in_use=True, trained_at=trained_at
    )
    keyword_groups.save_groups([GroupDefinition("symptom", "fever", ["fever"])], user_id=None)
    study.analyse(posts_on(0, 1, "I have a fever"))
    study.detect()
    assert Match.objects.filter(kept=True).count() == kept
    assert Classifier.objects.filter(name="illness").count() == 1 + kept


def test_only_an_admin_adopts_and_a_viewer_corrects_nothing(client, admin):
    roles.set_role(admin, roles.Role.ANNOTATOR)
    assert client.post(f"/settings/filters/{classifiers.in_use(OWN).id}/adopt/").status_code == 403
    roles.set_role(admin, roles.Role.VIEWER)
    assert answer(client, RIVERS[0], "drop").status_code == 403


def test_bad_requests_are_refused(client, admin):
    assert answer(client, RIVERS[0], "perhaps").status_code == 400
    assert answer(client, RIVERS[0], "keep", name="nothing").status_code == 404
    fields = {"filter": OWN, "created_at": "2021-03-01T12:00:00Z", "answer": "keep"}
    assert client.post("/filters/correct/", {**fields, "id": 10**30}).status_code == 404
    assert client.post(f"/settings/filters/{10**30}/adopt/").status_code == 404


def test_the_event_pages_button_offers_the_other_verdict(event, client):
    template = Template("{% load filters %}{% correct_post event post %}")
    given = {"event": event, "post": PostSet.of_event(event).rows()[0], "csrf_token": "x"}
    assert not template.render(Context(given)).strip()
    button = template.render(Context({**given, "can_annotate": True}))
    client.force_login(User.objects.create_superuser("admin"))
    fields = dict(re.findall(r'name="(\w+)" value="([^"]*)"', button))
    reply = client.post("/filters/correct/", fields, headers={"HX-Request": "true"})
    assert "No longer counted" in reply.text
    assert not PostSet.of_event(event).rows()[0]["kept"]


@pytest.mark.django_db(transaction=True)
def test_a_correction_during_an_import_waits_and_is_not_lost(study, admin):
    post = Post.objects.get(text=INBOXES[0])
    with locks.held(locks.Lock.POSTS):
        assert not questions.correct(OWN, post, False, user_id=admin.id, now=NOW)
    assert not Match.objects.filter(kept=False).exists()
    questions.apply_waiting()
    assert counted(study) == 23


def test_the_command_trains_from_a_file_adopts_and_rolls_back(study, admin, capsys):
    def run(*arguments):
        call_command("train_filter", OWN, *arguments)
        return capsys.readouterr().out

    for arguments, message in (((), "no new labels"), (("--roll-back",), "no earlier version")):
        with pytest.raises(UserError, match=message):
            run(*arguments)
    rows = [f"{text},1" for text in RIVERS[:5]] + [f"{text},0" for text in INBOXES[:5]]
    examples = study.file("\n".join(["text,keep", *rows]))
    assert "new: macro-F1 1.000" in run("--examples", str(examples.path))
    run("--adopt", str(Classifier.objects.latest("id").id))
    assert Match.objects.filter(kept=False).count() == 12
    assert run("--list").splitlines()[1].endswith("IN USE")
    run("--roll-back")
    assert Match.objects.filter(kept=False).count() == 0


def test_a_correction_stands_above_the_event_filter(client, admin):
    answer(client, RIVERS[0], "drop", name="event")
    answer(client, INBOXES[0], "keep", name="event")
    posts = recent_posts.latest(24)
    said = corrections.said("event", posts).fill_null(posts["text"].is_in(RIVERS))
    assert set(posts.filter(said)["text"]) == {*RIVERS[1:], INBOXES[0]}
    assert Match.objects.filter(kept=False).count() == 0
    assert offered(client, "event") in RIVERS[1:] + INBOXES[1:]


def test_a_post_corrected_out_of_the_event_filter_leaves_its_cluster_until_undone(study, client):
    client.force_login(User.objects.create_superuser("admin"))
    texts = [f"Police close the bridge after a lorry fire near gate{n}" for n in range(3)]
    study.finds_topics = True
    study.analyse([posts_on(0, 1, text)[0] for text in texts])
    assert ClusterPost.objects.count() == 3
    answer(client, texts[0], "drop", name="event")
    assert ClusterPost.objects.count() == 2
    study.detect()
    assert ClusterPost.objects.count() == 2
    answer(client, texts[0], "undo", name="event")
    study.detect()
    assert ClusterPost.objects.count() == 3


def test_the_sample_follows_new_posts_erased_posts_and_a_new_version(study, admin):
    def scores(version):
        return dict(questions.scored_sample(version).select("text", "score").iter_rows())

    shipped = classifiers.in_use("event")
    before = scores(shipped)
    study.add(posts_on(0, 1, "a fire at the mill"))
    Post.objects.filter(text=RIVERS[0]).delete()
    del before[RIVERS[0]]
    fire = shipped.as_filter().score(tokenise(pl.Series(["a fire at the mill"])))[0]
    assert scores(shipped) == before | {"a fire at the mill": fire}
    blank = Classifier.objects.create(name="event", weights=Filter(Recipe.EVENT).to_bytes())
    assert set(scores(blank).values()) == {1}

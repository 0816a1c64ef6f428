import csv
import io

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from detection.core.method import Method
from detection.models import Event
from detection.pipelines.review.labels import set_label
from eventsite.dashboard.wording import workload
from eventsite.events.thresholds import current_method
from eventsite.lab import agreement
from eventsite.lab.sweep import Judged, best, sweep
from tests.study import NOW, copy_of


def test_kappa_by_hand():
    # They agree on 35 of 50. Chance: 0.5 * 0.6 + 0.5 * 0.4 = 0.5. So (0.7 - 0.5) / 0.5.
    answers = [(1, 1)] * 20 + [(1, 0)] * 5 + [(0, 1)] * 10 + [(0, 0)] * 15
    assert agreement.cohens_kappa(answers) == pytest.approx(0.4)
    assert agreement.cohens_kappa([(1, 1)] * 3) is None


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), min_size=1), st.integers(0, 9))
def test_f1_agrees_with_scikit_learn(alarms, threshold):
    (outcome,) = sweep([Judged(n, *alarm) for n, alarm in enumerate(alarms)], [threshold])
    raised, real = [figure >= threshold for figure, _ in alarms], [real for _, real in alarms]
    assert outcome.f1 == pytest.approx(metrics.f1_score(real, raised, zero_division=0))


def test_labels_that_cannot_part_the_thresholds_leave_the_best_where_it_is():
    outcomes = sweep([Judged(1, 9, True), Judged(2, 2, False)], range(1, 11))
    assert [best(outcomes, current).threshold for current in (1, 4, 10)] == [3, 4, 9]


@pytest.mark.parametrize(
    ("a_day", "words"),
    [(6.2, "6 a day"), (1.45, "10 a week"), (0.2, "6 a month"), (0.01, "under 1 a month")],
)
def test_workload_in_words(a_day, words):
    assert workload(a_day) == words


def test_the_command_sweeps_a_file(write):
    out = io.StringIO()
    table = write("id,mu_max,verified\na,9,1\nb,5,0\nc,4,1\nd,2,0\n")
    call_command("evaluate_alarms", str(table.path), stdout=out)
    rows = {row[0]: row[1:] for row in csv.reader(io.StringIO(out.getvalue()))}
    assert rows["4"] == ["2", "1", "0", "0.6667", "1.0", "0.8"]
    assert rows["6"] == ["1", "0", "1", "1.0", "0.5", "0.6667"]
    assert rows["10"] == ["0", "0", "2", "", "0.0", "0.0"]


@pytest.fixture
def judged(event, signed_in, settings):
    """Alarms of falling strength. Two people agree on all but the last."""
    settings.METHOD = Method("paper")
    Event.objects.update(standing="withdrawn")
    people = signed_in("annotator"), signed_in("admin")
    verdicts = [("event",) * 2, ("not_event",) * 2, ("event", "unsure"), ("not_event",) * 2]
    alarms = [copy_of(event, standing="alarm", mu_max=n, severity=n) for n in (9, 5, 4, 2, 2)]
    for alarm, pair in zip(alarms, [*verdicts, ("event", "not_event")], strict=True):
        for client, verdict in zip(people, pair, strict=True):
            set_label(alarm, client.user.id, {"verdict": verdict, "posts_fit": "fully"}, now=NOW)
    return alarms, people[1]


def test_the_page_sweeps_the_teams_labels(judged):
    (alarms, admin), best, strict = judged, 4, 6
    page = admin.get("/evaluation/").context
    rows = {setting.value: (setting, missed) for setting, missed in page["settings"]}
    assert [value for value, (setting, _) in rows.items() if setting.is_best] == [best]
    assert (rows[best][0].outcome.f1, rows[best][0].events_a_day) == (0.8, 3 / 22)
    assert (rows[strict][0].outcome.precision, rows[strict][1]) == (1, [alarms[2]])
    # Of the four that both were sure of, three agree. Chance: 1/2 * 1/4 + 1/2 * 3/4.
    assert page["team"].pairs == [agreement.Pair("admin", "annotator", 4, 0.75, 0.5)]
    assert [event for event, _ in page["disagreements"]] == [alarms[4]]
    assert page["fit"][0][1:] == (10, 10)


def test_settling_a_disagreement_does_not_raise_kappa(judged):
    alarms, admin = judged
    set_label(alarms[4], admin.user.id, {"verdict": "event"}, now=NOW)
    page = admin.get("/evaluation/").context
    assert (page["disagreements"], page["team"].pairs[0].kappa) == ([], 0.5)


def test_nor_does_taking_a_label_back_and_giving_another(judged):
    alarms, admin = judged
    for answers in (None, {"verdict": "event"}):
        set_label(alarms[4], admin.user.id, answers, now=NOW)
    assert admin.get("/evaluation/").context["team"].pairs[0].kappa == 0.5


def test_a_slip_that_is_mended_before_anyone_else_labels_is_still_blind():
    steps = [("a", "event"), ("a", None), ("a", "not_event"), ("b", "not_event"), ("a", "event")]
    changes = [agreement.Change(n, 1, *step) for n, step in enumerate(steps)]
    assert agreement.blind_verdicts(changes, {}) == {(1, "a"): "not_event", (1, "b"): "not_event"}


def test_the_page_gives_no_label_away_to_an_annotator(judged, signed_in):
    (alarms, _), third = judged, signed_in("annotator", "third")
    page = third.get("/evaluation/?everyone=true").context
    figures = [page[name] for name in ("disagreements", "fit", "better", "reasons")]
    assert not any([*figures, page["team"].pairs, page["swept"].judged])
    assert page["hidden_alarms"] == 5
    set_label(alarms[0], third.user.id, {"verdict": "event"}, now=NOW)
    page = third.get("/evaluation/").context
    assert (page["hidden_alarms"], page["fit"][0][1:], len(page["swept"].judged)) == (4, (2, 2), 1)


def test_an_admin_sweeps_all_labels_but_reads_them_at_the_cost_of_blindness(judged, signed_in):
    (alarms, _), boss = judged, signed_in("admin", "boss")
    page = boss.get("/evaluation/").context
    assert (len(page["swept"].judged), page["fit"], page["disagreements"]) == (4, [], [])
    assert not any(missed for _, missed in page["settings"])
    set_label(alarms[0], boss.user.id, {"verdict": "event"}, now=NOW)
    assert len(boss.get("/evaluation/").context["swept"].judged) == 1  # Too few are hidden.

    assert boss.get("/evaluation/?everyone=true").context["fit"][0][1:] == (10, 10)
    set_label(alarms[1], boss.user.id, {"verdict": "not_event"}, now=NOW)
    pairs = boss.get("/evaluation/").context["team"].pairs
    assert [pair.shared for pair in pairs if pair.second == "boss"] == [1, 1]


def test_an_admin_applies_a_threshold_and_takes_it_back(admin_client):
    apply = "/settings/thresholds/apply/"
    for refused in ("0", "nan", "many"):
        assert admin_client.post(apply, {"false_events_per_month": refused}).status_code == 400
    assert admin_client.post(apply, {"false_events_per_month": "0.2"}).status_code == 302
    assert current_method() == Method(false_events_per_month=0.2)
    admin_client.post(apply, {"reset": 1})
    assert current_method() == Method()

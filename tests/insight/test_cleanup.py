import pytest

from casewise.domain.errors import CallerError
from casewise.insight import cleanup
from casewise.insight.cleanup import clean
from tests.support.analysis import Session, Stream, eventually
from tests.support.client import ok
from tests.support.scripted import stall


def age(owner, days):
    owner.execute("update agent_insight_session set last_message_at = now() - make_interval(days => %s)", [days])


def left(owner):
    return {str(row["id"]) for row in owner.execute("select id from agent_insight_session")}


def test_by_default_every_session_is_kept(case, owner):
    session = Session(case)
    age(owner, 9000)

    assert (clean().deleted, left(owner)) == (0, {session.id})


def test_idle_sessions_of_every_case_go_in_batches_but_not_pinned_or_running_ones(ann, owner, model, monkeypatch):
    monkeypatch.setattr(cleanup, "BATCH", 2)
    first, second = ann.new_case(), ann.new_case()
    idle = [Session(case) for case in (first, first, first, second)]
    pinned, running = Session(first), Session(second)
    ok(pinned.change(pinned=True))
    model.script(stall("Working. "))
    with running.open() as events:
        token = next(events)
        age(owner, 31)
        fresh = Session(first)

        assert (clean(30, dry_run=True).deleted, len(left(owner))) == (4, 7)
        assert clean(30, seconds=-1).finished is False
        assert clean(30).deleted == len(idle)

        running.cancel()
        Stream([token, *events])
    assert left(owner) == {pinned.id, running.id, fresh.id}


def test_an_expired_lease_is_freed(case, owner, model):
    session = Session(case)
    model.script(stall("Half an answer. "))
    with session.open() as events:
        token = next(events)
        eventually(lambda: session.get()["partial"])

        def freed(dry_run):
            owner.execute("update agent_insight_session set lease_until = now() - interval '1 s'")
            return clean(dry_run=dry_run).freed

        assert eventually(lambda: freed(True)) == eventually(lambda: freed(False)) == 1
        Stream([token, *events])

    assert [session.messages()[0][field] for field in ("status", "content")] == ["INTERRUPTED", "Half an answer. "]


@pytest.mark.parametrize("days", [-1, "30", 1.5, True])
def test_a_bad_retention_deletes_nothing(database, days):
    with pytest.raises(CallerError, match="retentionDays"):
        clean(days)

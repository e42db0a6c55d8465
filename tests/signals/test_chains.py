"""Go-betweens, handsets, events and circles, each beside what looks like it in ordinary life."""

import random
from datetime import datetime, timedelta

import pytest

from tests.imports.files import done
from tests.signals.small import A, B, C, D, E, X, Y, life, signals
from tests.support.client import TITLES, as_csv, record

START = datetime(2024, 1, 1)


def relays(first, middle, last, times=9, hour=20, seed=0, **fields):
    dice, rows = random.Random(seed), []
    for day in dice.sample(range(350), times):
        at = START + timedelta(days=day, hours=hour, minutes=dice.randrange(50))
        rows.append(record(middle, first, at, **{"direction": "被叫", **fields}))
        rows.append(record(middle, last, at + timedelta(minutes=dice.randint(2, 8)), **fields))
    return rows


def numbers(signal):
    return [party["number"] for party in signal["parties"]]


def test_a_go_between_whose_ends_never_talk_is_high_and_opens_both_calls(case):
    case.add_calls(life(A) + life(B) + relays(A, B, X))
    (chain,) = signals(case, "call_chain")
    assert (chain["level"], numbers(chain)) == ("high", [A, B, X])
    assert case.post("/evidence", source=chain["sources"][0])["total"] == 18
    assert signals(case, "call_chain", personNames=B) == [chain]
    (row,) = case.get("/calls/relays")["rows"]
    assert [row["cells"][name] for name in ("relays", "firstCalls", "directCalls")] == [9, 9, 0]


def test_a_go_between_is_seen_in_the_logs_of_its_two_ends(case):
    theirs = [record(row[2], X, row[4], direction="主叫" if row[2] == A else "被叫") for row in relays(A, X, C)]
    case.add_calls(life(A) + life(C) + theirs)
    assert [numbers(chain) for chain in signals(case, "call_chain")] == [[A, X, C]]


@pytest.mark.parametrize(
    ("rows", "levels"),
    [
        pytest.param(relays(A, B, X, direction=""), ["medium"], id="no direction"),
        pytest.param(
            [r for n in range(5) for r in relays(f"1360000000{n}", B, X, hour=10, seed=n)], [], id="secretary"
        ),
        pytest.param(
            relays(A, B, X) + [record(A, X, START + timedelta(days=n)) for n in range(9)], ["low"], id="friends"
        ),
        pytest.param([[*row[:4], row[4][:10], *row[5:]] for row in relays(A, B, X)], [], id="dates alone"),
        pytest.param(
            [
                record(B, other, START + timedelta(days=7 * n, hours=20, minutes=minute), direction=way)
                for n in range(50)
                for other, minute, way in [(A, 0, "被叫"), (X, 5, "主叫")]
            ],
            [],
            id="two weekly routines",
        ),
    ],
)
def test_what_else_looks_like_a_go_between(case, rows, levels):
    case.add_calls(life(A) + life(B) + rows)
    assert [chain["level"] for chain in signals(case, "call_chain")] == levels


def test_a_colleague_who_passes_calls_on_at_work_is_low(case):
    case.add_calls(life(A) + life(B) + relays(X, A, B, hour=10))
    assert [chain["level"] for chain in signals(case, "call_chain")] == ["medium"]
    done(case, as_csv([["Ada", A, "Works"], ["Bo", B, "Works"]], ["name", "phone", "employer"]), kind="people")
    assert [chain["level"] for chain in signals(case, "call_chain")] == ["low"]


def in_handsets(case, *uses):
    """Each use is a number, an IMEI and its days."""
    rows = [
        [*record(own, X, START + timedelta(days=day, hours=9 + at)), imei]
        for at, (own, imei, days) in enumerate(uses)
        for day in days
    ]
    done(case, as_csv(rows, [*TITLES, "IMEI"]))
    return [(signal["level"], numbers(signal)) for signal in signals(case, "shared_handset")]


def test_numbers_that_take_turns_in_a_handset_are_a_signal_and_a_phone_handed_down_is_not(case):
    turns = (A, "860000000000010", range(60)), (B, "860000000000017", range(5, 60, 10))
    handed_down = (C, "860000000000020", range(31)), (D, "860000000000020", range(30, 60))
    assert in_handsets(case, *turns, *handed_down) == [("medium", [A, "86000000000001", B])]
    rows = case.get("/calls/handsets")["rows"]
    assert [row["cells"]["turns"] for row in rows] == [12, 1]
    assert case.post("/evidence", source=rows[0]["cellSources"]["secondRecords"])["total"] == 6


def test_two_cards_that_move_to_one_new_model_together_are_low(case):
    old = [(own, f"8600000000000{n}", range(30)) for n, own in enumerate((A, B, C))]
    new = [
        (A, "35111111000001", range(30, 60)),
        (B, "35111111000002", range(30, 60)),
        (C, "35111111000003", range(45, 60)),
    ]
    assert [(level, found[0], found[-1]) for level, found in in_handsets(case, *old, *new)] == [("low", A, B)]


def calls_on(other, days, hour=20):
    return [record(A, other, START + timedelta(days=day, hours=hour)) for day in days]


def test_calls_in_the_week_before_several_events_are_a_signal_and_a_daily_contact_is_not(case):
    events = (60, 170, 280)
    before = [day - ahead for day in events for ahead in (1, 3, 6)]
    case.add_calls(life(A) + calls_on(X, [*before, 20, 120]) + calls_on(Y, range(360)))
    assert signals(case, "around_event") == []
    for day in events:
        case.post("/events", day=str((START + timedelta(days=day)).date()), label="Tender")
    (found,) = signals(case, "around_event")
    assert (found["level"], found["otherPhone"]) == ("medium", X)
    assert case.post("/evidence", source=found["sources"][0])["total"] == 9
    assert case.get("/calls/around-events")["rows"][0]["cells"]["ordinaryCalls"] == 2


def test_a_burst_at_one_event_is_a_signal_only_if_contact_then_stops(case):
    burst = [day for day in range(196, 202) for _ in range(2)]
    case.add_calls(life(A) + calls_on(X, [30, 90, 150, *burst]) + calls_on(Y, [30, *burst, 250, 300]))
    case.post("/events", day=str((START + timedelta(days=200)).date()), label="Interview")
    assert [(found["level"], found["otherPhone"]) for found in signals(case, "around_event")] == [("medium", X)]


def test_a_stop_is_no_signal_where_contacts_often_end_so(case):
    def steady(own, other, last):
        return [record(own, other, START + timedelta(days=day, hours=19)) for day in range(0, last, 4)]

    usual = [row for n, last in enumerate((130, 170, 210)) for row in steady(B, f"1360000000{n}", last)]
    case.add_calls(life(A) + life(B) + steady(A, X, 210) + usual)
    assert [stop["otherPhone"] for stop in signals(case, "sudden_stop")] == [X]


def test_a_circle_changes_together_with_its_quiet_member(case):
    dice, rows = random.Random(3), []
    olds, news = [A, B, C], [D, E, "13800000006"]
    for members, quiet, days in ((olds, X, range(100)), (news, Y, range(101, 200))):
        for at, own in enumerate(members):
            for other in [*(f"1390000{at}00{n}" for n in range(6)), *(m for m in members if m != own)]:
                rows += [record(own, other, START + timedelta(days=day, hours=15)) for day in dice.sample(days, 14)]
        rows += [
            record(own, quiet, START + timedelta(days=day, hours=9))
            for own in members[:2]
            for day in dice.sample(days, 2)
        ]
        rows += [
            record(members[0], f"1360000{days[0]:03}0", START + timedelta(days=day)) for day in dice.sample(days, 3)
        ]
    case.add_calls(rows)
    swaps = signals(case, "number_swap")
    assert sorted((swap["personPhones"][0], swap["otherPhone"], swap["level"]) for swap in swaps) == [
        (X, Y, "medium"),
        *((old, new, "high") for old, new in zip(olds, news, strict=True)),
    ]
    assert all("2024-04-1" in swap["title"] for swap in swaps)

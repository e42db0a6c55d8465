from dataclasses import replace

from bench.blind.case import generate
from bench.blind.score import Outcome


def texts(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.csv")}


def test_a_blind_case_is_the_same_each_time(tmp_path):
    assert generate(0, True, tmp_path / "a") == generate(0, True, tmp_path / "b")
    assert texts(tmp_path / "a") == texts(tmp_path / "b") != {}


def test_a_thread_is_found_only_by_a_signal_of_its_kind_with_all_its_parties(tmp_path):
    truth = generate(0, True, tmp_path)
    thread = max(truth.threads, key=lambda thread: len(thread.wanted[0]))
    signal = {"kind": thread.kind, "level": "high", "parties": [{"name": party[0]} for party in thread.wanted[0]]}

    def level(found):
        return Outcome(truth, [found], [], []).level_of(thread)

    assert level(signal) == "high"
    assert level(signal | {"kind": "night"}) is None
    assert level(signal | {"parties": signal["parties"][1:]}) is None
    assert Outcome(replace(truth, guilty=False), [signal], [], []).false_highs() == [signal]

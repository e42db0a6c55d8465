"""Stores identities of every origin. Run it with release 0.1.0 installed: `python -m tests.released.people.record`."""

import json
import tempfile
from pathlib import Path

from tests.support.client import TITLES, as_csv, ok, record
from tests.support.process import casewise, served

HERE = Path(__file__).parent
A, B, C, D, E, F = (f"1380000000{n}" for n in range(1, 7))
X, Y, Z = (f"622200000000000{n}" for n in range(1, 4))
LIST = ["姓名", "身份证号", "手机号码", "银行账号", "关系人", "关系", "标签"]
STATEMENT = ["交易卡号", "交易户名", "交易时间", "交易金额", "对方账号", "对方户名"]
NAMED = [(B, "李四"), (C, "李四"), (D, "王五"), (E, ""), (F, ""), ("10086", ""), ("661", "")]
FILES = {
    "calls": (
        "calls",
        [*TITLES, "IMEI"],
        [
            [*record(A, other, f"2024-0{month}-01 10:0{at}:07", own_name="张三", other_name=name, cell="7|9"), imei]
            for at, (other, name) in enumerate(NAMED)
            for month, imei in ((3, "490154203237518"), (4, ""))
        ],
    ),
    "wrong": ("calls", TITLES, [record("13900000001", "13900000002", "2024-03-01 10:00:07", other_name="错人")]),
    "list": (
        "people",
        LIST,
        [
            ["张三", "", A, X, "", "", ""],
            ["李四", "", B, "", "张三", "表弟", "家人"],
            ["张伟", "", E, "", "张三", "司机", "同事"],
            ["张伟", "", F, "", "", "", ""],
            ["赵六", "", "", Z, "钱七", "妻子", ""],
        ],
    ),
    "more": (
        "people",
        LIST,
        [
            ["李老四", "", f"{B}、{C}", Y, "王五", "同学", "同事"],
            ["孙八", "110101199003070011", "13700000001", "", "", "", ""],
            ["孙八", "110101198003070012", "13700000002", "", "", "", ""],
        ],
    ),
    "first": (
        "transfers",
        STATEMENT,
        [
            [X, "张三", "2024-03-01 10:00:07", "-100", Y, "李四"],
            [X, "张三", "2024-03-02 10:00:07", "-50", "6222****0100", "商户一"],
            [X, "张三", "2024-03-03 10:00:07", "-70", "6222****0100", "商户二"],
            [X, "张三", "2024-03-04 10:00:07", "-900", "", "周九"],
            [X, "张三", "2024-03-05 10:00:07", "-20", "", ""],
        ],
    ),
    "second": ("transfers", STATEMENT, [[Y, "李四", "2024-03-01 10:00:07", "100", X, "张三"]]),
    "both": (
        "transfers",
        ["付款账号", "付款户名", "收款账号", "收款户名", "交易时间", "交易金额"],
        [[X, "张三", Z, "赵六", "2024-03-08 10:00:07", "1000"], [Z, "赵六", X, "张三", "2024-03-09 10:00:07", "300"]],
    ),
}


def upload(case, name, **options):
    kind, titles, rows = FILES[name]
    receipt = case.upload(as_csv(rows, titles), f"{name}.csv", kind=kind, **options)
    assert receipt["status"] == "DONE", receipt
    return receipt


def handle(case, number):
    return next(one["handle"] for one in case.get("/parties", search=number)["records"] if one["number"] == number)


def holder(case, number):
    return case.get(f"/parties/{handle(case, number)}")["person"]


def change(case, party, **fields):
    ok(case.client.patch(f"{case.path}/parties/{party}", json=fields))


def listed(case):
    for name in ("calls", "list", "first", "second", "both"):
        upload(case, name)


def lists_overlap(case):
    for name in ("list", "calls", "more", "first"):
        upload(case, name)


def numbers_joined(case):
    upload(case, "calls")
    upload(case, "first")
    case.post("/parties/join", handles=[handle(case, number) for number in (B, C, Y)])
    case.post("/parties/join", handles=[handle(case, E), handle(case, F)])
    case.post("/parties/join", handles=[handle(case, D), handle(case, "6222****0100")], name="王老五")


def people_joined(case):
    listed(case)
    case.post("/parties/join", handles=[holder(case, B), holder(case, E)])


def parted(case):
    people_joined(case)
    case.post(f"/parties/{handle(case, F)}/part")
    case.post(f"/parties/{handle(case, X)}/part")


def typed(case):
    listed(case)
    change(case, handle(case, C), name="小李", tag="colleague")
    change(case, holder(case, B), name="李思")
    change(case, holder(case, B), tag=None)
    change(case, handle(case, D), name="老王")
    change(case, handle(case, D), name=None)
    change(case, handle(case, E), tag="family")
    change(case, handle(case, "10086"), tag=None)
    ok(case.client.put(f"{case.path}/parties/{handle(case, '661')}/full-number", json={"number": D}))


def undone(case):
    upload(case, "calls")
    receipts = [upload(case, name) for name in ("wrong", "list", "more")]
    change(case, holder(case, E), name="张大伟")
    for receipt in receipts[:2]:
        case.post(f"/imports/{receipt['id']}/undo")


def seen(case):
    """Each party in full, and the tables that go by people."""
    parties = case.get("/parties", limit=100)["records"]
    return {
        "parties": {one["handle"]: case.get(f"/parties/{one['handle']}") for one in parties},
        "pairs": case.pairs(byPerson=True),
    }


if __name__ == "__main__":
    kept = {}
    with tempfile.TemporaryDirectory() as data, served(data) as server, server.client() as client:
        for fill in (listed, lists_overlap, numbers_joined, people_joined, parted, typed, undone):
            case = client.new_case(fill.__name__)
            fill(case)
            kept[fill.__name__] = {"id": case.id} | seen(case)
        (HERE / "0.1.0.zip").unlink(missing_ok=True)
        saved = casewise("backup", HERE / "0.1.0.zip", "--data", data)
        assert not saved.returncode, saved.stderr
    (HERE / "0.1.0.json").write_text(json.dumps(kept, ensure_ascii=False) + "\n", encoding="utf-8")

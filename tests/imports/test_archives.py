"""A zip is imported file by file, and one bad file holds up no other."""

import io
import shutil
import subprocess
import sys
import time
import zipfile
from urllib.parse import urlsplit

import boto3
import pytest
import pyzipper
from moto import mock_aws

from casewise.api.records.imports import on_upload
from casewise.imports import pipeline
from casewise.infra import storage
from casewise.infra.settings import settings
from tests.imports.files import ANN, BOB, CAT, calls, counts, done, figures, text, transfers
from tests.imports.test_recovery import uploaded
from tests.imports.test_uploads import ended, notice
from tests.support.analysis import Session
from tests.support.client import as_csv, record

CARD = "6222020200001111222"
BANK = text([["交易卡号", "交易时间", "交易金额", "对方户名"], [CARD, "2024-01-06 09:00:00", "-500.00", "李四"]])
PEOPLE = text([["姓名", "手机号码"], ["李四", BOB]])
OWNERLESS = text([["对方号码", "起始时间"], [CAT, "2024-02-01 10:00:00"]])
PASSWORD = "口令-4711-open"


def month(n):
    return as_csv([record(ANN, BOB, f"2024-{n:02}-05 10:00:00")])


MIXED = {
    "案卷/话单/一月.csv": month(1),
    "案卷/流水.csv": BANK,
    "案卷/名单.csv": PEOPLE,
    "案卷/笔录.txt": "他说，一月五日给李四打过电话。".encode(),
}


class GbkName(zipfile.ZipInfo):
    """As Chinese Windows writes it."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("gbk"), self.flag_bits


def zipped(files, entry=zipfile.ZipInfo):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(entry(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def locked(files):
    with pyzipper.AESZipFile(out := io.BytesIO(), "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(PASSWORD.encode("gbk"))
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def parts(case, receipt):
    return {part["filename"]: part for part in (case.get(f"/imports/{one}") for one in receipt["parts"])}


def kept_files():
    return [path for path in (settings().data / "files").rglob("*") if path.is_file()]


@pytest.mark.parametrize("entry", [zipfile.ZipInfo, GbkName])
def test_each_file_of_a_zip_is_recognised_and_litter_is_left_out(case, entry):
    litter = {"__MACOSX/._a.csv": b"x", "案卷/~$名单.xlsx": b"x", "案卷/Thumbs.db": b"x", "案卷/空/": b""}
    inner = {"案卷/更多.zip": zipped({"二月.csv": month(2)}, entry)}
    receipt = done(case, zipped(MIXED | litter | inner, entry), "案卷.zip")
    assert {name: part["kind"] for name, part in parts(case, receipt).items()} == {
        "案卷/话单/一月.csv": "calls",
        "案卷/流水.csv": "transfers",
        "案卷/名单.csv": "people",
        "案卷/笔录.txt": "document",
        "案卷/更多.zip": "archive",
    }
    assert (receipt["kind"], counts(receipt), len(transfers(case))) == ("archive", (5, 0, 0), 1)
    assert [(pair["otherName"], pair["pairTotalCalls"]) for pair in case.pairs()] == [("李四", 2)]
    assert case.post(f"/imports/{receipt['id']}/undo")["status"] == "UNDONE"
    assert calls(case) == transfers(case) == []


def test_files_in_any_order_give_the_same_case(ann):
    files = MIXED | {"短.csv": as_csv([record(ANN, BOB, "2024-01-05 10:00", other_name="老李")])}
    one, other = ann.new_case(), ann.new_case()
    done(one, zipped(files), "a.zip")
    done(other, zipped(dict(reversed(files.items()))), "a.zip")
    assert figures(one) == figures(other)


def test_bad_files_hold_up_nothing_and_are_missing_until_answered_or_discarded(case):
    bad = {"a 谁的.csv": OWNERLESS, f"b {ANN}.xlsx": b"PK\x03\x04broken", "c.jpg": b"\xff\xd8\xff\0\0\0"}
    receipt = done(case, zipped(bad | {"d.csv": month(1), "e.csv": month(2)}), "a.zip")
    asking, broken, picture = list(parts(case, receipt).values())[:3]
    assert (asking["needs"], "OCR" in picture["message"], "3 of its 5" in receipt["message"]) == ("owner", True, True)
    assert case.get("/imports", status="FAILED")["total"] == 3

    def missing():
        return [caveat for caveat in Session(case).run().report["caveats"] if "c.jpg" in caveat]

    (caveat,) = missing()
    assert ("a 谁的.csv" in caveat, ANN in caveat) == (True, False)
    case.post(f"/imports/{asking['id']}/run", owner=ANN)
    assert ended(case, receipt["id"])["stored"] == 3
    before = len(kept_files())
    assert case.client.delete(f"{case.path}/imports/{asking['id']}").status_code == 409
    assert case.client.delete(f"{case.path}/imports/{broken['id']}").is_success
    assert case.client.delete(f"{case.path}/imports/{broken['id']}").status_code == 404
    assert case.client.delete(f"{case.path}/imports/{receipt['id']}").is_success
    assert (before - len(kept_files()), case.get(f"/imports/{receipt['id']}")["message"], missing()) == (2, "", [])


def test_a_previewed_zip_stores_nothing_until_it_is_confirmed_and_leaves_nothing_when_discarded(case):
    receipt = case.upload(zipped(MIXED), "a.zip", preview=True)
    assert (receipt["status"], receipt["previewed"], calls(case)) == ("PREVIEW", 4, [])
    assert case.client.delete(f"{case.path}/imports/{receipt['id']}").is_success
    assert (case.get("/imports")["total"], kept_files()) == (0, [])
    receipt = case.upload(zipped(MIXED), "a.zip", preview=True)
    case.post(f"/imports/{receipt['id']}/run")
    assert (ended(case, receipt["id"])["status"], len(calls(case))) == ("DONE", 1)
    assert case.client.post(f"{case.path}/imports/{receipt['id']}/run", json={}).status_code == 409


def test_options_for_a_whole_zip_apply_where_they_fit(case):
    odd = text([["Peer", "起始时间"], [CAT, "2024-02-01 10:00:00"]])
    cardless = text([["交易时间", "交易金额"], ["2024-01-06 09:00:00", "-5.00"]])
    files = {"a.csv": odd, "b.csv": month(1), "c.csv": cardless}
    receipt = done(case, zipped(files), "a.zip", owner=ANN, mapping={"otherNumber": "Peer"})
    assert [part["needs"] for part in parts(case, receipt).values()] == [None, None, "owner"]
    assert len(calls(case)) == 2


def test_a_password_is_asked_for_and_kept_nowhere(case, owner, capfd):
    receipt = case.upload(locked(MIXED), "a.zip")
    assert (receipt["status"], receipt["needs"]) == ("FAILED", "password")
    wrong = case.client.post(f"{case.path}/imports/{receipt['id']}/run", json={"password": "4711-wrong"})
    assert (wrong.status_code, "4711" in wrong.text) == (400, False)
    case.post(f"/imports/{receipt['id']}/run", password=PASSWORD)
    assert counts(ended(case, receipt["id"])) == (4, 0, 0)
    rows = owner.execute("select f::text from import_file f union all select a::text from audit_log a").fetchall()
    assert "4711-" not in str([rows, capfd.readouterr(), [path.read_bytes() for path in kept_files()]])


@pytest.mark.skipif(not shutil.which("zip"), reason="needs Info-ZIP")
def test_the_older_cipher_opens_too(case, tmp_path):
    (tmp_path / "话单.csv").write_bytes(month(1))
    subprocess.run(["zip", "-q", "-P", "123456", "a.zip", "话单.csv"], cwd=tmp_path, check=True)
    receipt = case.upload((tmp_path / "a.zip").read_bytes(), "a.zip")
    case.post(f"/imports/{receipt['id']}/run", password="123456")
    assert parts(case, ended(case, receipt["id"]))["话单.csv"]["stored"] == 1


def test_an_archive_past_a_limit_is_refused_before_anything_is_unpacked(case):
    refused = {
        "more than 1,000 files": zipped({f"{n}.csv": b"" for n in range(1001)}),
        "holds more than": zipped({f"{n}{'x' * 60_000}": b"" for n in range(40)}),
        "200 times": zipped({"a.csv": bytes(40_000_000)}),
        "holds no file": zipped({}),
        "cannot be opened": zipped(MIXED)[:-40],
        "Only zip": b"Rar!\x1a\x07\x01\0",
    }
    for said, content in refused.items():
        receipt = case.upload(content, "a.zip")
        assert (receipt["status"], said in receipt["message"], receipt["parts"]) == ("FAILED", True, []), said
    assert len(kept_files()) == len(refused)


def test_nested_archives_share_the_limits_and_a_damaged_file_fails_alone(case):
    deep = zipped({"1.zip": zipped({"2.zip": zipped({"a.csv": month(3)})})})
    many = zipped({f"{n}.csv": b"" for n in range(999)})
    content = bytearray(zipped({"../../a.csv": month(1), "b.csv": month(2), "deep.zip": deep, "many.zip": many}))
    content[content.index(b"b.csv") + 20] ^= 0xFF
    done(case, bytes(content), "a.zip")
    failed = {one["filename"]: one["message"] for one in case.get("/imports", status="FAILED")["records"]}
    said = {"b.csv": "damaged", "2.zip": "nested", "many.zip": "1,000"}
    assert {name: said[name] in message for name, message in failed.items()} == dict.fromkeys(said, True)
    assert len(calls(case)) == 1


KILLED_AT_THE_SECOND = """
import os, signal, sys
from casewise.imports import dispatch, pipeline
whole = dispatch.import_file
def killing(case, tx, claimed, *more):
    made = whole(case, tx, claimed, *more)
    return os.kill(os.getpid(), signal.SIGKILL) if claimed["filename"] == "2.csv" else made
dispatch.import_file = killing
pipeline.run_uploaded(int(sys.argv[1]), int(sys.argv[2]))
"""


@pytest.mark.parametrize("by", ["trigger", "analyst"])
def test_a_kill_in_mid_archive_is_seen_and_taken_up(case, configure, by):
    import_id, invoke = uploaded(case, zipped({f"{n}.csv": month(n) for n in (1, 2, 3)}))
    assert subprocess.call([sys.executable, "-c", KILLED_AT_THE_SECOND, case.id, import_id]) < 0
    configure(lease_seconds=0.01)
    time.sleep(0.05)
    assert [part["status"] for part in parts(case, ended(case, import_id)).values()] == ["DONE", "FAILED", "FAILED"]
    configure(lease_seconds=15)
    invoke() if by == "trigger" else case.post(f"/imports/{import_id}/run")
    assert (counts(ended(case, import_id)), len(calls(case))) == ((3, 0, 0), 3)


def test_on_s3_a_long_archive_is_handed_from_one_invocation_to_the_next(case, configure, monkeypatch):
    configure(bucket="case-files")
    monkeypatch.setattr(pipeline, "HAND_ON_SECONDS", 0)
    storage._s3.cache_clear()
    with mock_aws():
        s3 = boto3.client("s3")
        s3.create_bucket(Bucket="case-files")
        started = case.post("/imports", filename="a.zip")
        key, seen = urlsplit(started["uploadUrl"]).path[1:], []
        s3.put_object(Bucket="case-files", Key=key, Body=zipped({f"{n}.csv": month(n) for n in (1, 2, 3)}))
        while s3.list_objects_v2(Bucket="case-files", Prefix="uploads/")["KeyCount"]:
            on_upload(notice(key), None)
            seen.append((case.get(f"/imports/{started['id']}")["status"], len(calls(case))))
        on_upload(notice(key), None)
        assert (seen, len(calls(case))) == ([("WAITING", 1), ("WAITING", 2), ("DONE", 3)], 3)
    storage._s3.cache_clear()

"""An import that was killed, crashed or never got its file says so, and the next trigger takes it up."""

import errno
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest

from casewise.api.invocation import InvocationFailed
from casewise.imports import dispatch
from casewise.infra.storage import DRAFT, Folder, keep, key_of
from casewise.local.files import clear_drafts
from casewise.local.gateway import LocalContext
from functions.records.app import handler
from tests.imports.files import calls, counts
from tests.imports.test_uploads import FILE, ended, notice, until
from tests.support.client import NO_TLS

HANGING_IMPORT = """
import sys, time
from casewise.imports import dispatch, pipeline
whole = dispatch.import_file
dispatch.import_file = lambda *arguments: (whole(*arguments), print(flush=True), time.sleep(60))
pipeline.run_uploaded(int(sys.argv[1]), int(sys.argv[2]))
"""


def uploaded(case, content=FILE):
    """The id of an import whose file has arrived, and the invocation that S3 would make."""
    import_id = case.post("/imports", filename="calls.csv")["id"]
    keep(key := key_of("uploads", case.id, import_id), content)
    return import_id, lambda: handler(notice(key), LocalContext(900))


@contextmanager
def killed_afterwards(case, import_id):
    with subprocess.Popen([sys.executable, "-c", HANGING_IMPORT, case.id, import_id], stdout=subprocess.PIPE) as child:
        try:
            assert child.stdout.readline()
            yield
        finally:
            child.kill()


def test_a_retry_takes_over_a_killed_import_even_if_it_comes_while_the_row_is_still_locked(case, owner):
    import_id, invoke = uploaded(case)
    with ThreadPoolExecutor(1) as pool, killed_afterwards(case, import_id):
        retry = pool.submit(invoke)
        until(lambda: owner.execute("select from pg_locks where not granted").rowcount)
    retry.result()
    assert (counts(case.get(f"/imports/{import_id}")), len(calls(case))) == ((1, 0, 0), 1)


def test_a_retry_takes_over_a_killed_import_that_a_reader_has_already_seen_fail(case, configure):
    import_id, invoke = uploaded(case)
    with killed_afterwards(case, import_id):
        configure(lease_seconds=0.01)
    assert "stopped before it finished" in ended(case, import_id)["message"]
    invoke()
    receipt = case.get(f"/imports/{import_id}")
    assert (receipt["status"], receipt["message"], len(calls(case))) == ("DONE", "", 1)


@pytest.mark.parametrize(
    ("fault", "said"), [(MemoryError(), "stopped before"), (OSError(errno.ENOSPC, ""), "disk is full")]
)
def test_a_crash_fails_every_invocation_so_that_it_reaches_the_failure_queue(case, monkeypatch, fault, said):
    def crash(*_):
        raise fault

    import_id, invoke = uploaded(case)
    with monkeypatch.context() as patched:
        patched.setattr(dispatch, "import_file", crash)
        for _ in range(3):
            with pytest.raises(InvocationFailed):
                invoke()
            receipt = case.get(f"/imports/{import_id}")
            assert (receipt["status"], said in receipt["message"]) == ("FAILED", True)
    invoke()
    assert case.get(f"/imports/{import_id}")["stored"] == 1


def test_an_unreadable_file_is_neither_a_failed_invocation_nor_read_again(case, monkeypatch):
    import_id, invoke = uploaded(case, b"")
    invoke()
    failed = case.get(f"/imports/{import_id}")
    monkeypatch.setattr(dispatch, "import_file", None)
    invoke()
    assert (failed["status"], case.get(f"/imports/{import_id}")) == ("FAILED", failed)


def test_a_cut_upload_fails_at_once_and_can_be_sent_again(case):
    started = case.post("/imports", filename="calls.csv")
    url = urlsplit(started["uploadUrl"])
    with socket.create_connection((url.hostname, url.port)) as cut:
        cut.sendall(f"PUT {url.path}?{url.query} HTTP/1.1\r\nHost: x\r\nContent-Length: 999\r\n\r\nhalf".encode())
    assert "upload ended early" in ended(case, started["id"])["message"]
    httpx2.put(started["uploadUrl"], content=FILE, trust_env=False, verify=NO_TLS)
    assert ended(case, started["id"])["stored"] == 1


def test_an_upload_is_given_up_when_its_client_stops_asking_to_wait(case):
    lost, (arrived, invoke) = case.post("/imports", filename="calls.csv")["id"], uploaded(case)

    def wait(import_id, seconds):
        return case.post(f"/imports/{import_id}/wait", seconds=seconds)["status"]

    assert [wait(lost, 60), wait(lost, 0), wait(lost, 60)] == ["WAITING", "FAILED", "WAITING"]
    assert wait(arrived, 0) == "WAITING"
    invoke()
    assert [wait(arrived, 0), wait(arrived, 60)] == ["DONE", "DONE"]


def test_a_draft_that_a_killed_server_left_is_removed_and_one_in_progress_is_not(case):
    with Folder().writing(key_of("uploads", case.id, 1)) as live:
        (left := Path(live.name).with_name(f"{DRAFT}left")).write_bytes(FILE)
        os.utime(left, (0, 0))
        clear_drafts()
        assert list(left.parent.iterdir()) == [Path(live.name)]

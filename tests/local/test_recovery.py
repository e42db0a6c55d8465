"""The local server outlives a full disk, and a backup is whole whatever is deleted while it is made."""

import os
import signal
import subprocess
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from casewise.local import backup
from tests.support.analysis import eventually, two_contacts
from tests.support.client import Case, ok
from tests.support.process import CASEWISE, Served, served

OWN_MOUNTS = ["unshare", "--mount"]


def can_mount(folder):
    """The mount belongs to that one process, and ends with it."""
    with suppress(FileNotFoundError):
        return not subprocess.run([*OWN_MOUNTS, "mount", "-t", "tmpfs", "none", folder], capture_output=True).returncode
    return False


def test_a_full_disk_is_named_and_the_server_recovers_once_there_is_space(tmp_path):
    if not can_mount(tmp_path):
        pytest.skip("needs the right to mount a small filesystem")
    script = f'mount -t tmpfs -o size=160m none "$0" && exec "{CASEWISE}" serve --data "$0/data" --port 0'
    with subprocess.Popen([*OWN_MOUNTS, "sh", "-c", script, tmp_path], stdout=subprocess.PIPE, text=True) as process:
        try:
            with Served(process).client() as client:
                disk, case = Path(f"/proc/{process.pid}/root{tmp_path}"), client.new_case()
                two_contacts(case)
                pairs, started = case.pairs(), case.post("/imports", filename="calls.csv")
                room = os.statvfs(disk)
                assert room.f_blocks * room.f_frsize == 160 * 2**20
                with (disk / "filler").open("wb") as filler:
                    os.posix_fallocate(filler.fileno(), 0, room.f_bavail * room.f_frsize)

                upload = client.put(started["uploadUrl"], content=b"x" * 100_000)
                assert (upload.status_code, "disk is full" in upload.json()["message"]) == (507, True)
                assert "disk is full" in case.get(f"/imports/{started['id']}")["message"]
                # As when its log cannot grow. It then cannot start either.
                os.kill(int((disk / "data/postgres/postmaster.pid").read_text().split()[0]), signal.SIGQUIT)
                eventually(lambda: not (disk / "data/postgres/postmaster.pid").exists())
                with (disk / "filler").open("ab") as filler, suppress(OSError):
                    filler.write(b"x" * 2**20)
                refused = client.get("/cases", headers={"accept-language": "zh"})
                assert (refused.json()["code"], "磁盘空间已满" in refused.json()["message"]) == ("DISK_FULL", True)

                (disk / "filler").unlink()
                eventually(lambda: client.get("/cases").status_code == 200)
                assert case.pairs() == pairs
        finally:
            process.terminate()


def test_a_case_deleted_during_a_backup_is_left_out_whole(tmp_path, monkeypatch, configure):
    configure(data=tmp_path / "old")
    with served(tmp_path / "old") as server, server.client() as client:
        kept, doomed = client.new_case(), client.new_case()
        receipt, _ = two_contacts(kept), two_contacts(doomed)
        run, deletions = backup._run, [doomed.path]

        def dump_then_delete(*arguments):
            run(*arguments)
            if deletions:
                ok(client.delete(deletions.pop()))

        monkeypatch.setattr(backup, "_run", dump_then_delete)
        backup.back_up(tmp_path / "old", tmp_path / "all.zip")

    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert archive.namelist() == ["database.dump", f"files/originals/{kept.id}/{receipt['id']}"]
    subprocess.run([CASEWISE, "restore", tmp_path / "all.zip", "--data", tmp_path / "new"], check=True)
    with served(tmp_path / "new") as server, server.client() as client:
        assert [case["id"] for case in ok(client.get("/cases"))["records"]] == [kept.id]
        assert Case(client, kept.id).get(f"/imports/{receipt['id']}/file")["url"]

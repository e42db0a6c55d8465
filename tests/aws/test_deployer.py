"""Deploying works from a strict umask and from an `aws login` profile."""

import hashlib
import json
import os
import stat
import subprocess

from scripts.bundle import copy_code
from scripts.programs import ROOT, TOOLS

ACCESS_KEY = "import boto3, scripts.deploy; print(boto3.Session(profile_name='unit').get_credentials().access_key)"


def test_anybody_may_run_the_wrapper_whatever_the_umask(tmp_path):
    # Without -p, a copy gets the modes that git would give it.
    subprocess.run(["cp", "-R", ROOT / "functions/stream", tmp_path / "source"], umask=0o077, check=True)
    assert stat.S_IMODE((tmp_path / "source/wrapper").stat().st_mode) == 0o700

    copy_code(tmp_path / "source", tmp_path)

    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir() if path.is_file()}
    assert modes == {"app.py": 0o644, "wrapper": 0o755}


def test_the_deploying_script_can_use_a_profile_from_aws_login(tmp_path):
    session = "arn:aws:iam::123456789012:user/ann"
    keys = {"accessKeyId": "testing-login", "secretAccessKey": "testing", "sessionToken": "testing"}
    token = keys | {"accountId": "123456789012", "expiresAt": "2999-01-01T00:00:00Z"}
    cached = {"accessToken": token, "clientId": "testing", "refreshToken": "testing", "dpopKey": "testing"}
    (tmp_path / f"{hashlib.sha256(session.encode()).hexdigest()}.json").write_text(json.dumps(cached))
    (tmp_path / "config").write_text(f"[profile unit]\nlogin_session = {session}\n")
    profile = {
        "AWS_CONFIG_FILE": str(tmp_path / "config"),
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_LOGIN_CACHE_DIRECTORY": str(tmp_path),
    }

    found = subprocess.check_output([TOOLS / "deploy/bin/python", "-c", ACCESS_KEY], cwd=ROOT, env=os.environ | profile)

    assert found.split() == [b"testing-login"]

"""A built function, started as Lambda's managed runtime would start it."""

import json
import platform
import socket
import subprocess
import time
import urllib.request
from contextlib import ExitStack, contextmanager, suppress

from scripts.programs import ROOT, TOOLS

BUILD = ROOT / ".aws-sam/build"
LAYER = BUILD / "CommonLayer/python"
PYTHON = TOOLS / "lambda-runtime/bin/python"


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def await_port(port, process):
    deadline = time.monotonic() + 30
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.02)
    raise AssertionError(f"{process.args[0]} did not start")


@contextmanager
def running(command, log, **options):
    with log.open("ab") as output, subprocess.Popen(command, stdout=output, stderr=output, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def launch(name, variables, task=None):
    """The command and its options. Only the function's folder and the layer are on the path."""
    task = task or BUILD / f"{name.title()}Function"
    environment = {
        "PATH": "/usr/bin:/bin",
        "PYTHONPATH": str(LAYER),
        "PYTHONDONTWRITEBYTECODE": "1",
        "LAMBDA_TASK_ROOT": str(task),
        "_HANDLER": "app.handler",
        "AWS_LAMBDA_FUNCTION_NAME": name,
        "AWS_LAMBDA_LOG_FORMAT": "JSON",
        "AWS_LAMBDA_LOG_LEVEL": "INFO",
        "AWS_ACCESS_KEY_ID": name,
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        **variables,
    }
    command = [PYTHON, "-m", "awslambdaric", "app.handler"]
    if wrapper := variables.get("AWS_LAMBDA_EXEC_WRAPPER"):
        command.insert(0, wrapper.replace("/var/task", str(BUILD / f"{name.title()}Function")))
    return command, {"cwd": task, "env": environment}


@contextmanager
def emulated(name, variables, log):
    """Yields a function that invokes it. A stream's answer is put into the shape of a buffered one."""
    machine = {"aarch64": "arm64"}.get(platform.machine(), platform.machine())
    [emulator] = TOOLS.glob(f"sam/lib/*/site-packages/samcli/local/rapid/aws-lambda-rie-{machine}")
    port, runtime_port = free_ports(2)
    # Without both addresses it listens on every interface.
    addresses = [
        *("--runtime-interface-emulator-address", f"127.0.0.1:{port}"),
        *("--runtime-api-address", f"127.0.0.1:{runtime_port}"),
    ]
    command, options = launch(name, variables)

    def invoke(event):
        url = f"http://127.0.0.1:{port}/2015-03-31/functions/function/invocations"
        with urllib.request.urlopen(url, json.dumps(event).encode(), timeout=120) as response:
            head, streamed, body = response.read().partition(bytes(8))
        return json.loads(head) | {"body": body.decode()} if streamed else json.loads(head)

    with running([emulator, *addresses, *command], log, **options) as process:
        await_port(port, process)
        yield invoke

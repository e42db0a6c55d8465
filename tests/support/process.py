"""The real command, in a process of its own."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs

from tests.support.client import Client

CASEWISE = str(Path(sys.executable).with_name("casewise"))


def casewise(*arguments, **environment):
    command = [CASEWISE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, timeout=180)


class Served:
    def __init__(self, process):
        self.process = process
        self.ready = process.stdout.readline()
        assert self.ready.startswith("ready "), self.ready
        self.link = self.ready.split()[1]
        self.url = self.link.partition("/#")[0]

    def client(self):
        return Client(self.url, "analyst", token=parse_qs(self.link.rpartition("?")[2])["token"][0])

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()


@contextmanager
def served(data, *arguments, **environment):
    command = [CASEWISE, "serve", "--data", str(data), "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            yield Served(process)
        finally:
            process.terminate()

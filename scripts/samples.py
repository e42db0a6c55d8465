"""The events in events/, with a token and the ids of a small fictional case in place of their ${NAMES}."""

import json
import urllib.request
from collections.abc import Callable
from string import Template
from typing import Any

from scripts.programs import ROOT

EVENTS = ROOT / "events"
NAMES = sorted(path.stem for path in EVENTS.glob("*.json"))
"""Each starts with the function that takes it."""


class Samples:
    def __init__(self, invoke: Callable[[str, dict[str, Any]], Any], token: str, bucket: str) -> None:
        self.invoke = invoke
        self.values = {"TOKEN": token, "BUCKET": bucket}

    def event(self, name: str) -> dict[str, Any]:
        text = Template((EVENTS / f"{name}.json").read_text(encoding="utf-8")).safe_substitute(self.values)
        return dict(json.loads(text))

    def send(self, name: str) -> Any:
        return self.invoke(name.partition("-")[0], self.event(name))

    def answer(self, name: str) -> Any:
        response = self.send(name)
        if response.get("statusCode") != 200:
            raise RuntimeError(f"{name}: {response}")
        return json.loads(response["body"])

    def upload(self, content: bytes) -> None:
        upload = self.answer("records-start-import")
        self.values["IMPORT"] = upload["id"]
        request = urllib.request.Request(upload["uploadUrl"], content, {"content-type": "text/csv"}, method="PUT")
        urllib.request.urlopen(request).close()
        self.send("records-uploaded")

    def fill(self) -> None:
        """Makes the case, imports events/calls.csv and opens a session, all by sample events."""
        self.values["CASE"] = self.answer("records-create-case")["id"]
        self.upload((EVENTS / "calls.csv").read_bytes())
        self.values["SESSION"] = self.answer("sessions-create")["sessionId"]
        self.values["CHAT"] = self.answer("sessions-create-chat")["sessionId"]

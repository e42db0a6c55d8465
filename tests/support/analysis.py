"""Sessions and their streams, as a browser drives them."""

import json
import time
from contextlib import contextmanager

from tests.support.client import ok, record

ZHANG, LI, WANG = "13800000001", "13912345678", "13755550002"


def two_contacts(case):
    """Zhang calls Li 218 times over 11 months, and Wang 47 times over 5. All by day, in both directions.

    The pairs are rows R1 and R2.
    """
    rows = [
        record(
            ZHANG,
            other,
            f"2024-{n % months + 1:02}-{n % 17 + 11} {n % 9 + 9}:{n % 53:02}:00",
            own_name="张三",
            other_name=name,
            direction="主叫" if n % 3 else "被叫",
        )
        for other, name, count, months in [(LI, "李四", 218, 11), (WANG, "王五", 47, 5)]
        for n in range(count)
    ]
    steady = [record(ZHANG, WANG, f"2024-{month:02}-12 10:00:00", direction="主短") for month in range(6, 12)]
    return case.add_calls(rows + steady)


def night_calls(case, other="13600000009", name="赵六"):
    """Thirty calls after midnight, which stand out against `two_contacts`."""
    return case.add_calls(
        record(
            ZHANG,
            other,
            f"2024-{n % 10 + 2:02}-{n // 10 + 20} 02:{n:02}:00",
            other_name=name,
            direction="主叫" if n % 2 else "被叫",
        )
        for n in range(30)
    )


def fence(*clues, summary="Nothing more to add.", **fields):
    return f"```insight\n{json.dumps({'summary': summary, 'clues': list(clues), **fields}, ensure_ascii=False)}\n```\n"


def clue(title, *evidence, **fields):
    return {"level": "low", "title": title, "evidence": list(evidence), "reason": "It stands out.", **fields}


class Seen:
    """A conversation in which the model was shown these handles and nothing was said."""

    def __init__(self, *handles):
        self.handles = set(handles)

    def __call__(self):
        return self.handles

    def messages(self):
        return []


def events_of(response):
    name = None
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))


def eventually(check, seconds=15):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return result


class Stream:
    def __init__(self, events):
        self.events = list(events)
        self.names = [name for name, _ in self.events]
        assert [name for name in self.names if name in ("done", "error")] == self.names[-1:] != []
        assert self.names.count("insight") <= 1
        self.text = "".join(data["text"] for data in self.all("token"))
        self.report = next(iter(self.all("insight")), None)
        self.end = self.events[-1][1]

    def all(self, wanted):
        return [data for name, data in self.events if name == wanted]


class Session:
    def __init__(self, case, prefix="/insight/continuous", id=None, **request):
        """Creates a session, unless `id` names one."""
        self.case, self.client, self.prefix = case, case.client, prefix
        self.created = None if id else ok(self.client.post(f"{prefix}/sessions", json={"caseId": case.id, **request}))
        self.id = id or self.created["sessionId"]
        self.path = f"{prefix}/sessions/{self.id}"

    def request(self, message=None):
        body = {"caseId": self.case.id, "sessionId": self.id, "message": message}
        return self.client.build_request("POST", f"{self.prefix}/stream", json=body)

    def refusal(self, message=None):
        response = self.client.send(self.request(message))
        return response.status_code, response.json()

    @contextmanager
    def open(self, message=None):
        """Yields the events as they arrive."""
        response = self.client.send(self.request(message), stream=True)
        try:
            assert response.status_code == 200, response.read()
            yield events_of(response)
        finally:
            response.close()

    def run(self, message=None):
        """Also holds every run to the promise that the tokens, joined, are the stored answer."""
        with self.open(message) as events:
            stream = Stream(events)
        assert self.messages()[0]["content"] == stream.text
        return stream

    def get(self, path="", **query):
        return ok(self.client.get(self.path + path, params={"caseId": self.case.id, **query}))

    def change(self, **fields):
        return self.client.patch(self.path, json={"caseId": self.case.id, **fields})

    def messages(self):
        return self.get("/messages", limit=100)["records"]

    def cancel(self):
        return ok(self.client.post(f"{self.path}/cancel", json={"caseId": self.case.id}))

    def trace(self, message_id):
        return ok(self.client.get(f"{self.prefix}/messages/{message_id}/trace", params={"caseId": self.case.id}))

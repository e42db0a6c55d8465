"""An analyst's view of the running server."""

import csv
import io
import ssl
import time

import httpx2

from casewise.api.auth import local_token
from casewise.db.scope import open_case
from casewise.domain.types import User

TITLES = ["本方号码", "本方姓名", "对方号码", "对方姓名", "起始时间", "通话时长", "呼叫类型", "基站ID"]
# Loading the system's certificates for each client would take longer than most tests.
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def record(own, other, start, *, own_name="", other_name="", duration=60, direction="主叫", cell=""):
    """One row of a call file. `direction` is 主叫 or 被叫 for a call, 主短 or 被短 for a text."""
    return [own, own_name, other, other_name, str(start), duration, direction, cell]


def as_csv(rows, titles=TITLES):
    text = io.StringIO()
    csv.writer(text).writerows([titles, *rows])
    return text.getvalue().encode()


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


class Client(httpx2.Client):
    def __init__(self, base_url, name, admin=False, token=None):
        self.user = User(name, admin)
        headers = {"authorization": f"Bearer {token or local_token(self.user)}"}
        super().__init__(base_url=base_url, headers=headers, timeout=120, trust_env=False, verify=NO_TLS)

    def new_case(self, name="Test case", **fields):
        return Case(self, ok(self.post("/cases", json={"name": name, **fields}))["id"])


class Case:
    def __init__(self, client, case_id):
        self.client, self.id, self.path = client, case_id, f"/cases/{case_id}"

    @property
    def scope(self):
        return open_case(self.client.user, int(self.id))

    def get(self, path="", **query):
        return ok(self.client.get(self.path + path, params=query))

    def post(self, path, /, **body):
        return ok(self.client.post(self.path + path, json=body))

    def upload(self, content, filename="calls.csv", **options):
        """Imports bytes as a browser would, and gives the final receipt."""
        started = self.post("/imports", filename=filename, **options)
        httpx2.put(started["uploadUrl"], content=content, trust_env=False, verify=NO_TLS).raise_for_status()
        deadline = time.monotonic() + 120
        while (receipt := self.get(f"/imports/{started['id']}"))["status"] in ("WAITING", "RUNNING"):
            assert time.monotonic() < deadline, receipt
            time.sleep(0.02)
        return receipt

    def add_calls(self, rows, filename="calls.csv"):
        receipt = self.upload(as_csv(rows), filename)
        assert (receipt["status"], receipt["rejected"]) == ("DONE", 0), receipt
        return receipt

    def pairs(self, **filters):
        return self.get("/continuous", limit=100, **filters)["records"]

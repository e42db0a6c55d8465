"""The catalog as one user sees it."""

import json

from tests.support.analysis import LI, ZHANG, Session
from tests.support.client import ok, record

BASE = {"list_tables", "search_table_schema", "execute_sql", "render_chart", "render_graph", "reset_equipped_tools"}


class Catalog:
    def __init__(self, client):
        self.client = client

    def send(self, method, path, /, **body):
        if method == "GET":
            return self.client.get(f"/api/ai/v1{path}", params=body)
        return self.client.request(method, f"/api/ai/v1{path}", json=body)

    def refusal(self, method, path, /, **body):
        response = self.send(method, path, **body)
        return response.status_code, response.json().get("message")

    def get(self, path, /, **query):
        return ok(self.send("GET", path, **query))

    def post(self, path, /, **body):
        return ok(self.send("POST", path, **body))

    def patch(self, path, /, **body):
        return ok(self.send("PATCH", path, **body))

    def delete(self, path):
        return ok(self.send("DELETE", path))

    def agent(self, code="helper", **fields):
        return self.post("/agents", code=code, name=code, **fields)["id"]

    def policy(self, tool, effect, agent=None):
        return self.post("/policies", tool=tool, effect=effect, agentId=agent)["id"]

    def accept_all(self, server):
        """Gives the server's tools as they then are."""
        path = f"/mcp-servers/{server['id']}"
        for tool in server["tools"]:
            if tool["digest"]:
                self.post(f"{path}/tools/{tool['code']}/accept", digest=tool["digest"])
        return self.get(path)["tools"]

    def offered(self, agent):
        return names(self.get(f"/agents/{agent}/tools"))

    def execute(self, case, code, agent=None, /, **arguments):
        return self.post(f"/tools/{code}/execute", caseId=case.id, agentId=agent, input=arguments)

    def outcome(self, case, code, agent=None, /, **arguments):
        answer = self.execute(case, code, agent, **arguments)
        return "ok" if answer["ok"] else answer["result"]["error"]

    def log(self, case):
        """Oldest first."""
        return [(row["code"], row["outcome"]) for row in self.get("/tool-calls", caseId=case.id)["records"][::-1]]


class Chat(Session):
    def __init__(self, case, agent="1"):
        super().__init__(case, "/chat", agentId=agent)


def decide(session, approval, approve=True):
    body = {"caseId": session.case.id, "approve": approve}
    return session.client.post(f"{session.path}/approvals/{approval['id']}", json=body)


def names(definitions):
    return {definition["function"]["name"] for definition in definitions}


def outcomes(stream):
    return ["ok" if event["ok"] else event["result"]["error"] for event in stream.all("tool_result")]


def results(request):
    """The tool results that a request gives the model."""
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def sent(model):
    return json.dumps(model.requests, ensure_ascii=False)


def one_pair(case):
    """Zhang calls Li in January, February and March. Gives Li's number as a handle."""
    case.add_calls(record(ZHANG, LI, f"2024-0{n}-10 10:00:00", own_name="张三", other_name="李四") for n in (1, 2, 3))
    return case.scope.value("select '[N' || no || ']' from phone where number = %(number)s", number=LI)

import base64
import io

from docx import Document

from casewise.tools import knowledge
from tests.catalog.desk import BASE, Chat, one_pair, outcomes, results, sent
from tests.support.analysis import LI
from tests.support.scripted import call, calls, say


def shelf(admin, name, /, **files):
    base = admin.post("/knowledge-bases", name=name)["id"]
    for filename, content in files.items():
        admin.post(f"/knowledge-bases/{base}/documents", filename=filename, content=base64.b64encode(content).decode())
    return base


def test_skills_are_listed_briefly_and_loaded_on_demand(admin, mine, case, model):
    handle = one_pair(case)
    uses = ["find_paths", "get_call_records"]
    night = admin.post("/skills", name="Night", description="For 李四", instructions=f"Look at {LI}", toolNames=uses)
    money = admin.post("/skills", name="Money", description="For money", instructions="Follow it")
    admin.post("/skills", name="Unbound", description="Not ours", instructions="Hidden")
    agent = mine.agent(toolGroups=["call"], skillIds=[night["id"], money["id"]])
    model.script(calls(*(("load_skill", {"name": name}) for name in ("Night", "Money", "Unbound"))), say("Loaded."))

    stream = Chat(case, agent).run("Go")

    prompt = model.requests[0]["messages"][0]["content"]
    assert ("- Money: For money" in prompt, "Follow it" in prompt, "Unbound" in prompt) == (True, False, False)
    assert outcomes(stream) == ["ok", "ok", "unknown_skill"]
    loaded = {"instructions": f"Look at {handle}", "tools": uses[1:], "unavailableTools": uses[:1]}
    assert stream.all("tool_result")[0]["result"] == loaded
    assert "李四" not in sent(model)


def test_only_agents_with_skills_or_knowledge_get_their_tools(admin, mine, case):
    skill = admin.post("/skills", name="S", description="d", instructions="i")["id"]
    base = shelf(admin, "K")
    agent = mine.agent(allTools=False, skillIds=[skill], knowledgeBaseIds=[base])

    assert mine.offered(agent) - BASE == {"load_skill", "search_knowledge"}
    assert mine.outcome(case, "load_skill", mine.agent("plain"), name="S") == "ungranted"
    admin.delete(f"/skills/{skill}")
    admin.delete(f"/knowledge-bases/{base}")
    assert mine.offered(agent) == BASE


def test_knowledge_gives_cited_passages_of_bound_bases_with_handles(admin, mine, case, model):
    handle, document, file = one_pair(case), Document(), io.BytesIO()
    document.add_paragraph(f"调取话单须经审批。例：李四 {LI}")
    document.save(file)
    bound = shelf(admin, "规程", 手册=file.getvalue(), 食堂="午餐十二点开始。".encode())
    shelf(admin, "Unbound", other="话单审批另有规定。".encode())
    model.script(call("search_knowledge", query="话单审批"), say("见手册。"))
    agent = mine.agent(knowledgeBaseIds=[bound])

    (passage,) = Chat(case, agent).run("怎么调取？").all("tool_result")[0]["result"]["passages"]

    assert passage["source"] == "规程 / 手册, §1"
    assert handle in passage["text"] in results(model.requests[1])[0]
    assert "李四" not in sent(model)
    assert mine.execute(case, "search_knowledge", agent, query="李四")["result"] == {"passages": []}


def test_the_best_passage_is_found_among_more_matches_than_are_read(admin, mine, case):
    filler = "Records are kept. " * 25 + "\n\n"
    shelf(admin, "K", guide=(filler * (knowledge.CANDIDATES + 50) + "Subpoena the records. " * 20).encode())

    found = mine.execute(case, "search_knowledge", query="subpoena records", limit=2)["result"]["passages"]

    assert ["Subpoena" in passage["text"] for passage in found] == [True, False]


def test_documents_are_checked_searched_and_removed(admin, mine):
    path = "/knowledge-bases/" + shelf(admin, "K", guide=b"Companies keep records.")
    for content, status in [("not base64!", 400), ("", 400), (base64.b64encode(b"Companies keep records."), 409)]:
        text = content if isinstance(content, str) else content.decode()
        refusal = admin.refusal("POST", f"{path}/documents", filename="again", content=text)
        assert (refusal[0], refusal[1].startswith("content")) == (status, True)

    assert [found["document"] for found in mine.get(f"{path}/search", query="company")] == ["guide"]
    admin.delete(f"{path}/documents/{mine.get(f'{path}/documents')[0]['id']}")
    assert mine.get(f"{path}/search", query="company") == []


def test_another_providers_passages_are_redacted_too(admin, mine, case, monkeypatch):
    class Elsewhere:
        def search(self, db, base_ids, query, limit, read):
            return [knowledge.KnowledgePassage(knowledge_base="K", document=LI, page=3, passage=1, text=LI)]

    handle = one_pair(case)
    shelf(admin, "K")
    monkeypatch.setattr(knowledge, "provider", Elsewhere())

    found = mine.execute(case, "search_knowledge", query="x")["result"]["passages"]

    assert found == [{"source": f"K / {handle}, p. 3", "text": handle}]

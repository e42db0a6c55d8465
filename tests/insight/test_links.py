"""Where the demo's clues and next steps lead."""

from casewise.local.demo import create_demo
from tests.support.analysis import Session
from tests.support.client import Case


def test_a_meeting_opens_only_its_own_calls_and_a_shared_contact_leads_to_shared_contacts(ann):
    case = Case(ann, str(create_demo(ann.user, "zh").id))

    report = Session(case).run().report

    def link(kind, action):
        found = next(clue for clue in report["clues"] if kind in clue["kinds"])
        return next(link["params"] for link in found["links"] if link["action"] == action)

    meetings = link("co_location", "openMeetings")
    assert meetings["others"]
    for clue in report["clues"]:
        for params in (link["params"] for link in clue["links"] if link["action"] == "openCallRecord"):
            assert 0 < case.post("/evidence", source=params)["total"] < 1000, clue["title"]
    entries = {step["entry"]["route"]: step["entry"]["link"] for step in report["nextSteps"]}
    assert entries["/meetings"]["params"] == meetings
    assert entries["/matrix"]["params"] == link("star", "openShared")
    assert len(entries["/matrix"]["params"]["owns"]) >= 2

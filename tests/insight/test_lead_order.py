"""Leads of one's own, and their order."""

import pytest

from tests.support.analysis import two_contacts


@pytest.fixture
def case(ann):
    made = ann.new_case(language="en")
    two_contacts(made)
    return made


def post(case, path, **body):
    return case.client.post(path, json={"caseId": str(case.id), **body})


def keep(case, title, **more):
    return post(case, "/insight/leads", title=title, **{"sources": [{}]} | more).json()


def titles(case):
    listed = case.client.get("/insight/leads", params={"caseId": str(case.id)}).json()
    return "".join(lead["clue"]["title"] for lead in listed["records"])


def test_leads_stay_where_they_were_put(case):
    ids = {title: keep(case, title)["id"] for title in "cba"}

    for _ in range(2):
        assert post(case, f"/insight/leads/{ids['a']}/position", position=2).status_code == 200
        assert titles(case) == "bac"
    post(case, f"/insight/leads/{ids['c']}/history", note="Asked the bank")
    keep(case, "d")
    assert titles(case) == "bacd"
    post(case, f"/insight/leads/{ids['b']}/position", position=99)
    assert titles(case) == "acdb"


def test_a_position_counts_among_the_leads_that_a_filter_shows(case):
    last = keep(case, "c")
    keep(case, "b"), keep(case, "x", status="dismissed"), keep(case, "a")

    post(case, f"/insight/leads/{last['id']}/position", position=2, status="pursue")

    assert titles(case) == "axcb"


def test_a_finding_is_kept_although_one_of_its_figures_is_an_absence(case):
    lead = keep(case, "a", sources=[{"months": ["1999-01"]}, {}])

    assert len(lead["clue"]["sources"]) == len(lead["clue"]["evidence"]) == 1


def test_an_archived_analysis_is_not_reopened(case):
    def analyse():
        return post(case, "/insight/continuous/sessions", scope="BATCH", filters={}, reuse=True).json()["sessionId"]

    first = analyse()
    assert analyse() == first
    archived = case.client.patch(
        f"/insight/continuous/sessions/{first}", json={"caseId": str(case.id), "archived": True}
    )

    assert archived.status_code == 200
    assert analyse() != first

from tests.tools.parties import CARD_X, X, fill


def test_pages_run_through_people_then_numbers_then_accounts(desk):
    fill(desk)
    whole = desk.case.get("/parties", limit=100)["records"]

    pages = [desk.case.get("/parties", limit=4, page=page) for page in range(1, 6)]

    assert "".join(party["handle"][1] for party in whole) == "P" * 3 + "N" * 8 + "A" * 3
    assert [party for page in pages for party in page["records"]] == whole
    assert {page["total"] for page in pages} == {14}


def test_a_tag_and_a_name_reach_all_that_a_person_holds(desk):
    fill(desk)
    desk.case.client.patch(f"{desk.case.path}/parties/{desk.handle('王五')}", json={"tag": "family"}).raise_for_status()

    for query in ({"tag": "family"}, {"search": "王"}, {"tag": "family", "search": "王五"}):
        assert [party["number"] for party in desk.case.get("/parties", **query)["records"]] == [None, X, CARD_X]
    assert desk.case.get("/parties", tag="family", search="张")["total"] == 0

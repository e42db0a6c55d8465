"""Edits made one upon another, from stale pages, and as the list of edits shows them."""

from tests.imports.files import ANN, BOB, CAT, DAN
from tests.parties.state import change, everything, found, held, listed, one, party, people, statement

CARD, OTHER_CARD = "9990000000000001", "9990000000000002"


def three(case):
    people(case, listed("张三", ANN), listed("李四", BOB), listed("王五", CAT))
    return [one(case, number, "phone") for number in (ANN, BOB, CAT)]


def names(case, handles):
    return [party(case, handle)["name"] for handle in handles]


def test_a_name_given_with_a_join_lasts_as_long_as_the_join(case):
    numbers, before = three(case), everything(case)
    case.post("/parties/join", handles=numbers, name="老张")
    case.post(f"/parties/{numbers[0]}/part")
    assert names(case, numbers) == ["张三", "老张", "老张"]
    case.post(f"/parties/{numbers[2]}/part")
    assert everything(case) == before


def test_whoever_is_parted_gets_back_the_name_and_tag_typed_before_the_join(case):
    ours, theirs, _ = (party(case, number)["person"] for number in three(case))
    change(case, theirs, name="小李", tag="family")
    case.post("/parties/join", handles=[ours, theirs])
    change(case, ours, name="老张", tag="colleague")
    parted = case.post(f"/parties/{theirs}/part")
    assert (parted["name"], parted["tag"], party(case, ours)["name"]) == ("小李", "family", "老张")


def test_a_handle_that_a_rule_has_matched_stands_for_the_whole_person(case):
    people(case, listed("李四", BOB, related="张三", relation="表弟"))
    mention = one(case, "张三", "person")
    people(case, listed("张三", ANN), listed("老张", DAN))
    change(case, one(case, ANN, "phone"), name="张大")
    assert change(case, mention, name="张二")["name"] == "张二"
    joined = case.post("/parties/join", handles=[mention, one(case, DAN, "phone")])
    assert (held(joined), len(joined["relations"])) == ([ANN, DAN], 1)


def test_a_stale_page_joins_parts_and_relates_nothing(case):
    ours, theirs, third = three(case)
    read = {number: party(case, number)["person"] for number in (theirs, third)}
    person = case.post("/parties/join", handles=[ours, theirs])["handle"]

    def refused(path, **request):
        before = everything(case)
        response = case.client.post(f"{case.path}/parties/{path}", **request)
        return (response.status_code, response.json()["code"], everything(case)) == (409, "EDIT_CONFLICT", before)

    assert refused("join", json={"handles": list(read), "expected": read})
    assert refused(f"{ours}/relations", json={"other": third, "label": "司机", "replaces": "同学"})
    case.post(f"/parties/{theirs}/part?expected={person}")
    assert refused(f"{theirs}/part", params={"expected": person})


def test_the_list_of_edits_names_parties_as_they_were(case):
    ours, theirs, _ = three(case)
    case.post("/parties/join", handles=[ours, theirs])
    change(case, ours, name="老张")
    edits = case.get("/party-decisions")["records"]
    assert [(edit["action"], [each["name"] for each in edit["parties"]], edit["value"]) for edit in edits] == [
        ("name", ["张三"], "老张"),
        ("join", ["张三", "李四"], None),
    ]


def test_namesakes_without_numbers_are_told_apart_by_whom_they_are_known_through(case):
    statement(case, [CARD, "张三", 1, -5, "", "李四"], [OTHER_CARD, "王五", 1, -6, "", "李四"])
    people(case, listed("赵六", ANN, related="李四", relation="妻子"))
    through = [[other["name"] for other in each["knownThrough"]] for each in found(case, "李四", "person")]
    assert through == [["张三"], ["王五"], ["赵六"]]

import pytest

from tests.imports.files import ANN, BOB, CAT, DAN, calls, counts, done, figures, names, text
from tests.support.client import ok, record

AT, CARD = "2024-01-02 09:05:07", "6222020200001111222"
PEOPLE = text(
    [
        ["姓名", "手机号码1", "手机号码2", "银行卡号", "关系人", "关系", "标签"],
        ["李四", f"{BOB}、{CAT}", "", CARD, "张三", "表弟", "家人"],
        ["李四", BOB, f"{int(DAN):,}", "", "", "", ""],
        ["合计", "", "", "", "", "", ""],
    ]
)


@pytest.fixture
def case(case):
    """[N1] is 张三's. [N2] and [N3] are each named 李四, and [N4] has no name."""
    others = [(BOB, "李四"), (CAT, "李四"), (DAN, "未知")]
    case.add_calls([record(ANN, number, AT, own_name="张三", other_name=name) for number, name in others])
    return case


def party(case, handle):
    return case.get(f"/parties/{handle}")


def change(case, handle, **fields):
    return ok(case.client.patch(f"{case.path}/parties/{handle}", json=fields))


def held(detail):
    return [each["number"] for each in detail["phones"] + detail["accounts"]]


def answering_to(case, name):
    return case.scope.values("select person_no from known_name where folded = %(name)s order by 1", name=name)


def test_a_name_alone_never_joins_two_numbers(case):
    assert names(case) == {ANN: "张三", BOB: "李四", CAT: "李四"}
    assert (held(party(case, "N2")), held(party(case, "N3"))) == ([BOB], [CAT])


def test_a_people_file_joins_tags_and_relates_until_it_is_undone(case):
    receipt = done(case, PEOPLE, kind="people")
    joined = party(case, "[N4]")
    assert (counts(receipt), held(joined), joined["tag"]) == ((2, 0, 0), [BOB, CAT, DAN, CARD], "family")
    assert [(tie["label"], tie["other"]["handle"]) for tie in joined["relations"]] == [("表弟", "[P1]")]
    assert answering_to(case, "李四") == [2]
    again = done(case, PEOPLE, kind="people")
    assert counts(again) == (0, 2, 0)
    case.post(f"/imports/{receipt['id']}/undo")
    assert party(case, "N4") == joined
    case.post(f"/imports/{again['id']}/undo")
    parted = party(case, "N2")
    assert (held(parted), parted["tag"], parted["relations"]) == ([BOB], None, [])
    assert (names(case), answering_to(case, "李四")) == ({ANN: "张三", BOB: "李四", CAT: "李四"}, [2, 3])


def test_namesakes_with_different_id_numbers_stay_apart(case):
    rows = [["姓名", "身份证号", "电话"], ["李四", "1", BOB], ["李四", "2", CAT], ["赵六", "3", CAT]]
    assert counts(done(case, text(rows), kind="people")) == (2, 0, 1)
    assert (held(party(case, "N2")), held(party(case, "N3"))) == ([BOB], [CAT])


def test_what_an_analyst_typed_outlasts_imports_and_undo(case):
    change(case, "N2", name="李老板", tag="colleague")
    change(case, "N4", name="Dan Wu")
    case.add_calls([record(ANN, DAN, "2024-02-01 10:00:00", other_name="吴丹")])
    for receipt in case.get("/imports")["records"]:
        case.post(f"/imports/{receipt['id']}/undo")
    assert (names(case), party(case, "N2")["tag"]) == ({BOB: "李老板", DAN: "Dan Wu"}, "colleague")
    assert change(case, "N4", name=None)["name"] is None
    assert all(answering_to(case, name) for name in ("李四", "李老板", "dan wu", "吴丹"))


def test_numbers_are_joined_and_parted(case):
    change(case, "P3", tag="family")
    joined = case.post("/parties/join", handles=["N4", "N2", "P3"])
    assert (joined["handle"], joined["name"], joined["tag"], held(joined)) == (
        "[P2]",
        "李四",
        "family",
        [BOB, CAT, DAN],
    )
    assert case.get("/parties", search="李", kind="person")["total"] == 1
    assert case.post("/parties/N4/part")["person"] is None
    parted = case.post("/parties/N2/part")
    assert (parted["name"], parted["tag"], held(parted), held(party(case, "P3"))) == ("李四", None, [BOB], [CAT])


def test_parties_are_found_by_name_number_or_handle(case):
    def found(search):
        return [each["handle"] for each in case.get("/parties", search=search)["records"]]

    assert [found(search) for search in ("张", "+86 139 0000 2222", "3333", "n4", "%")] == [
        ["[P1]", "[N1]"],
        ["[N2]"],
        ["[N3]"],
        ["[N4]"],
        [],
    ]


def test_a_short_number_is_mapped_for_one_owner_and_back(case):
    rows = [record(ANN, "661", "2024-03-01 10:00:00"), record(DAN, "661", "2024-03-01 11:00:00")]
    case.add_calls(rows)
    before, path = figures(case), f"{case.path}/parties/N5/full-number"
    mapped = ok(case.client.put(path, json={"number": f"+86{BOB}", "owner": "N1"}))
    assert mapped["shortNumbers"][0]["full"]["handle"] == "[N2]"
    later = case.add_calls([*rows, record(ANN, "661", "2024-04-01 10:00:00")])
    assert [(row[1], row[3]) for row in calls(case, "dialled")[3:]] == [(BOB, 5), ("661", None), (BOB, 5)]
    assert [cell[1] for cell in figures(case)[3] if cell[0] == ANN].count(BOB) == 3
    ok(case.client.delete(path, params={"owner": "N1"}))
    case.post(f"/imports/{later['id']}/undo")
    assert figures(case) == before


def test_a_bad_change_is_refused(case, sign_in):
    client, path = case.client, f"{case.path}/parties"
    assert client.get(f"{path}/N99").status_code == 404
    assert client.patch(f"{path}/N0", json={"name": "x"}).status_code == 404
    assert client.patch(f"{path}/N2", json={"name": "未知"}).status_code == 400
    assert client.put(f"{path}/N2/full-number", json={"number": CAT}).status_code == 400
    assert sign_in("bob").get(path).status_code == 403

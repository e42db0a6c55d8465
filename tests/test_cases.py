import pytest

from tests.support.client import ok


def test_the_creator_is_the_first_member_and_defaults_are_chinese(case):
    assert case.get().items() >= {"timezone": "Asia/Shanghai", "region": "CN", "language": "zh"}.items()
    assert [member["userId"] for member in case.get("/members")] == ["ann"]


def test_a_user_lists_only_their_own_cases(case, sign_in):
    bob = sign_in("bob")
    own = bob.new_case("Bob's")

    assert [row["id"] for row in ok(bob.get("/cases"))["records"]] == [own.id]


def test_an_administrator_sees_a_case_only_as_a_member(case, sign_in):
    assert sign_in("root", admin=True).get(case.path).status_code == 403


@pytest.mark.parametrize("case_id", ["1", "nonsense", "9" * 30])
def test_a_case_that_does_not_exist_looks_like_somebody_elses(ann, case_id):
    assert ann.get(f"/cases/{case_id}").status_code == 403


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "name"),
        ({"name": "  "}, "name"),
        ({"name": "a\0b"}, "name"),
        ({"name": "x", "timezone": "Mars/Olympus"}, "timezone"),
        ({"name": "x", "timezone": "../etc"}, "timezone"),
        ({"name": "x", "region": "XX"}, "region"),
        ({"name": "x", "language": "fr"}, "language"),
        ({"name": "x", "timeZone": "UTC"}, "timeZone"),
        ([], "body"),
    ],
)
def test_bad_input_names_the_field(ann, body, field):
    response = ann.post("/cases", json=body)

    assert response.status_code == 400
    assert response.json()["message"].startswith(f"{field}:")


def test_no_body_is_an_empty_one(case):
    assert ok(case.client.patch(case.path))["name"] == "Test case"

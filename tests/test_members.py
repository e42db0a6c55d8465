from concurrent.futures import ThreadPoolExecutor

from tests.support.client import Client, ok
from tests.support.keys import AUDIENCE, issuer


def listed(client, **query):
    return [user["name"] for user in ok(client.get("/users", params=query))["records"]]


def test_a_member_can_be_added_and_removed_but_not_the_last(case, sign_in):
    bob = sign_in("bob@example.org")
    case.post("/members", userId="bob@example.org")
    case.post("/members", userId="bob@example.org")

    ok(bob.delete(f"{case.path}/members/ann"))

    assert case.client.get(case.path).status_code == 403
    assert bob.delete(f"{case.path}/members/bob%40example.org").status_code == 409
    actions = [entry["action"] for entry in ok(bob.get(f"{case.path}/audit"))["records"]]
    assert actions == ["member.remove", "member.add", "case.create"]


def test_a_mistyped_id_cannot_be_left_in_charge_of_a_case(ann, case, sign_in):
    added = case.post("/members", userId="bbo")

    refused = ann.delete(f"{case.path}/members/ann")

    assert [(member["name"], member["signedIn"]) for member in added] == [("ann", True), ("bbo", False)]
    assert (refused.status_code, refused.json()["code"]) == (409, "LAST_MEMBER")
    assert listed(ann) == ["ann"]
    ok(ann.delete(f"{case.path}/members/bbo"))
    case.post("/members", userId="bob")
    ok(sign_in("bob").get(case.path))
    ok(ann.delete(f"{case.path}/members/ann"))


def test_two_members_who_leave_at_once_do_not_both_go(ann, case, sign_in):
    bob = sign_in("bob")
    ok(bob.get("/me"))
    for user_id in ("bob", "nobody"):
        case.post("/members", userId=user_id)

    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda client: client.delete(f"{case.path}/members/{client.user.id}"), [ann, bob])

    assert sorted(answer.status_code for answer in answers) == [200, 409]


def test_users_are_found_by_name_and_namesakes_are_told_apart(database, base_url, configure):
    people = {"1": ("张伟", "zhangw"), "2": ("张伟", "zhangw2"), "3": ("Dana Lee", "dlee")}
    with issuer() as (url, sign):
        configure(oidc_issuer=url, oidc_audience=AUDIENCE)
        for sub, (name, username) in people.items():
            with Client(base_url, sub, token=sign(sub=sub, name=name, preferred_username=username)) as client:
                ok(client.get("/me"))

        with Client(base_url, "3", token=sign(sub="3")) as dana:
            assert listed(dana, text="张") == ["张伟 (zhangw)", "张伟 (zhangw2)"]
            assert listed(dana, text="DLEE") == listed(dana, ids=["3", "4"]) == ["Dana Lee"]
            assert listed(dana, text="%") == []
            assert [member["name"] for member in dana.new_case().get("/members")] == ["Dana Lee"]

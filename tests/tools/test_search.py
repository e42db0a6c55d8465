from tests.tools.parties import A, X


def found(desk, query):
    return [int(name[4]) for (name,) in desk.cells("search_documents", "file", query=query)]


def test_chinese_and_english_passages_are_found_and_ranked(desk):
    desk.add_documents(
        "会议讨论了采购计划。",
        "双方签订采购合同，金额５０,０００元。",
        "The company TRANSFERRED the deposit to École Nord.",
        "A transferable card, 100% prepaid.",
    )

    assert found(desk, "采购合同的金额") == [1, 0]
    assert found(desk, "签") == found(desk, "50000") == [1]
    assert found(desk, "companies") == found(desk, "the deposits") == found(desk, "école") == [2]
    assert found(desk, "car") == found(desk, "%") == found(desk, "_\\") == found(desk, "500") == []


def test_a_handle_finds_the_names_and_numbers_of_its_party_alone(desk):
    desk.add_people([["张三", A, "", "", ""], ["张三丰", X, "", "", ""]])
    desk.add_documents("张三到场。", "张三丰未到场。", "来电号码 +86 138-0000-1111。")
    person = desk.handle("张三")

    assert sorted(found(desk, person)) == sorted(found(desk, person.strip("[]"))) == [0, 2]
    assert found(desk, desk.handle(A)) == [2]
    assert desk.case.get("/documents/search", query=person)["total"] == 2


def test_a_model_cannot_confirm_a_guess_that_an_analyst_can_search_for(desk):
    desk.add_people([["王建国", A, "", "", ""], ["Ann Lee", X, "", "", ""]])
    desk.add_documents(f"王建国（{A}）约见 Ann Lee，另有 137 0000 4444。", "建国路的会议 annual meeting")

    for guess in ("王建国", "王", "Ann", "lee", A, "0001111", "13700004444", "1", "masked number"):
        assert desk.run("search_documents", query=f"{guess} 会议").total == 1, guess
    assert found(desk, "建国") == [1]
    for known in ("王", "lee", A, "137 0000 4444"):
        assert desk.case.get("/documents/search", query=known)["total"] == 1, known

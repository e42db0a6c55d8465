"""What a reader of Chinese gets from the running server, and that nobody else's answers change."""

import csv
import io
import subprocess
import sys

import httpx2
import pytest
from psycopg.types.json import Jsonb

from casewise.infra.storage import keep, key_of
from tests.support.analysis import Session, two_contacts
from tests.support.client import NO_TLS, TITLES, as_csv, ok, record
from tests.support.scripted import fail

CHINESE = {"accept-language": "zh-CN,zh;q=0.9,en;q=0.8"}
OWN, OTHER, WHEN = "13800000001", "13900000002", "2024-01-05 10:00:00"
ODD_CELL = "a”: not a name; {why} is empty"


@pytest.fixture
def mei(ann):
    ann.headers.update(CHINESE)
    return ann


def read_as(case, path, accepted):
    return ok(case.client.get(case.path + path, headers={"accept-language": accepted}))


def test_an_error_keeps_its_status_and_code_in_either_language(ann):
    plain, english, chinese = (
        ann.get("/cases/1", headers=headers) for headers in ({}, {"accept-language": "en,zh;q=0.9"}, CHINESE)
    )

    assert plain.status_code == english.status_code == chinese.status_code == 403
    assert english.json() == {"code": "FORBIDDEN", "message": "caseId: you are not a member of this case."}
    assert plain.content == english.content
    assert chinese.json() == {"code": "FORBIDDEN", "message": "caseId：您不是该案件的成员。"}


def test_refusals_before_any_route_are_translated(mei):
    assert (
        mei.get("/me", headers={"authorization": "Bearer x"}).json()["message"]
        == "authorization：登录令牌无效或已过期。"
    )
    assert mei.get("/api/nothing").json()["message"] == "没有这个接口。"
    assert mei.post("/cases", content=b" " * (6 * 1024**2 + 1)).json()["message"] == "body：请求内容超过 6 MB。"


def test_each_fault_of_a_body_is_translated_under_its_fields_name(mei):
    answer = mei.post("/cases", json={"timezone": "Mars", "language": "fr", "Field required": 1})

    assert answer.json()["message"].split("；") == [
        "name：必填",
        "timezone：不是有效的 IANA 时区名称，应形如 Asia/Shanghai",
        "language：只能是 'zh' 或 'en'",
        "Field required：没有这个字段",
    ]
    assert mei.post("/cases", json={"name": "x" * 200}).json()["message"] == "name：不能超过 128 个字符"


def test_faults_of_a_query_are_translated(mei, case):
    answer = mei.get(f"{case.path}/continuous", params={"page": 0, "startDate": "soon"})

    assert set(answer.json()["message"].split("；")) == {"page：不能小于 1", "startDate：应为有效的日期，如 2024-01-31"}


@pytest.mark.parametrize(
    ("content", "options", "said"),
    [
        (b"\n", {}, "文件是空的。"),
        (b"<html><table></table></html>", {}, "文件中没有找到表格。"),
        (b"PK\x03\x04 broken", {"filename": "calls.xlsx"}, "文件可能已损坏"),
        (b"%PDF-1.4 broken", {"kind": "document"}, "无法作为 docx 或 PDF 打开"),
        (
            as_csv([["1", "2"]], ["calls", "a, b: is empty"]),
            {},
            "对方号码（otherNumber）、起始时间（start）所在的列。现有的列标题是：“calls”、“a, b: is empty”。",
        ),
        (
            as_csv([record(OWN, OTHER, WHEN)]),
            {"mapping": {"start": "a, date"}},
            "找不到起始时间（start）“a, date”所在的列",
        ),
        (as_csv([record(OWN, OTHER, WHEN)]), {"kind": "transfers"}, "这个文件看起来是话单，而不是转账记录。"),
        (
            as_csv([[OTHER, WHEN]], ["对方号码", "起始时间"]),
            {},
            "无法确定这是谁的记录。请填写“记录所属”（owner / --owner）。",
        ),
        (as_csv([record(OWN, OTHER, "01/02/2024 10:00")]), {}, "是日在前还是月在前"),
        (as_csv([record(OWN, OTHER, "soon")]), {}, "第 2 行，起始时间 “soon”：不是有效的日期和时间。"),
        (
            as_csv([[OWN, OTHER, OWN, WHEN]], ["本方号码", "对方号码", "对方号码", "起始时间"]),
            {},
            "第 2 列“对方号码”和第 3 列“对方号码”都可能是对方号码（otherNumber）",
        ),
    ],
    ids=range(11),
)
def test_a_bad_file_is_explained_in_chinese(mei, case, content, options, said):
    receipt = case.upload(content, **options)

    assert receipt["status"] == "FAILED"
    assert said in receipt["message"]


@pytest.fixture
def receipt(mei, case):
    rows = [record(OWN, OTHER, WHEN), record(OWN, OTHER, ODD_CELL), record(OWN, OTHER, ""), ["合计", "3"]]
    return case.upload(as_csv(rows), "The file is empty.")


def test_one_stored_receipt_serves_readers_of_both_languages(case, receipt):
    english = read_as(case, f"/imports/{receipt['id']}", "en")

    assert receipt["notes"] == ["已跳过 1 行合计或表尾。"]
    assert [problem["reason"] for problem in receipt["problems"]] == [
        f"起始时间 “{ODD_CELL}”：不是有效的日期和时间",
        "起始时间为空",
    ]
    assert english["notes"] == ["1 total or footer row(s) were left out."]
    assert english["problems"][0]["reason"] == f"起始时间 “{ODD_CELL}”: not a date and time"
    assert {name for name in english if english[name] != receipt[name]} == {"notes", "problems"}
    assert case.get("/imports")["records"] == [receipt]
    assert case.post(f"/imports/{receipt['id']}/undo")["notes"] == receipt["notes"]


def test_the_file_of_rejected_rows_changes_only_in_our_own_words(case, receipt):
    def rows(accepted):
        url = read_as(case, f"/imports/{receipt['id']}/rejected", accepted)["url"]
        content = httpx2.get(url, trust_env=False, verify=NO_TLS).content.decode()
        assert content.count("\ufeff") == content.startswith("\ufeff") == 1
        return list(csv.reader(io.StringIO(content[1:])))

    chinese, english = rows("zh"), rows("en")

    assert chinese[0] == ["工作表", "行", "拒收原因", *TITLES]
    assert english[0] == ["sheet", "row", "reason", *TITLES]
    assert [row[2] for row in chinese[1:]] == [problem["reason"] for problem in receipt["problems"]]
    assert [row[:2] + row[3:] for row in chinese[1:]] == [row[:2] + row[3:] for row in english[1:]]


def test_a_spoilt_upload_link_says_so_in_chinese(case):
    link = case.post("/imports", filename="calls.csv")["uploadUrl"] + "0"

    english, chinese = (httpx2.put(link, headers=h, trust_env=False, verify=NO_TLS).json() for h in ({}, CHINESE))

    assert (english["message"], chinese["message"]) == ("This link is not valid.", "链接无效。")


def test_a_streams_refusal_and_its_error_are_translated_and_the_provider_is_quoted(mei, case, model):
    two_contacts(case)
    session = Session(case)
    model.script(fail(404, message="model: Field required. Try again later."))

    assert session.run("Look").end == {
        "code": "MODEL_NOT_FOUND",
        "message": "模型服务商返回 HTTP 404：'model: Field required. Try again later.'。请检查模型的地址和模型名。",
    }
    ok(session.change(archived=True))
    assert session.refusal("Again") == (409, {"code": "ARCHIVED", "message": "该会话已归档，恢复后才能继续。"})


def test_a_model_cards_test_is_translated(sign_in, model):
    admin = sign_in("root", admin=True)
    card = ok(admin.post("/api/ai/v1/model-cards", json={"name": "Own", "model": "m", "baseUrl": model.url}))
    model.script(fail(401))

    tested = ok(admin.post(f"/api/ai/v1/model-cards/{card['id']}/test", headers=CHINESE))

    assert (tested["code"], tested["message"]) == (
        "MODEL_AUTH",
        "模型服务商拒绝了 API 密钥（HTTP 401），请检查模型的密钥。",
    )


def test_a_cold_start_reads_no_phrasebook():
    check = """
from casewise.api.http import routes_of
from casewise.domain.phrases import entries
for function in ("records", "sessions", "catalog", "stream"):
    routes_of(function)
assert not entries.cache_info().currsize
"""

    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_notes_and_rejected_rows_that_were_stored_as_text_stay_as_they_are(case, receipt):
    old = {"notes": ["1 total or footer row(s) were left out."], "problems": [{"row": 3, "reason": "not a name"}]}
    sql = "update import_file set findings = findings || %(old)s where case_id = %(case_id)s"
    case.scope.rows(sql, old=Jsonb(old))
    keep(
        key_of("rejected", int(case.id), int(receipt["id"])),
        stored := "\ufeffsheet,row,reason\r\n,3,not a name".encode(),
    )

    again, url = case.get(f"/imports/{receipt['id']}"), case.get(f"/imports/{receipt['id']}/rejected")["url"]

    assert (again["notes"], again["problems"][0]["reason"]) == (old["notes"], "not a name")
    assert httpx2.get(url, trust_env=False, verify=NO_TLS).content == stored

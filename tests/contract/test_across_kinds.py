"""The timeline and the graph, which read every kind of record at once."""

import subprocess
import sys
from decimal import Decimal
from itertools import count

from tests.catalog.desk import Catalog
from tests.contract.conftest import SAMPLES, add_sample
from tests.tools.parties import CARD_A, CARD_B, A


def kinds(answer):
    return [(row["cells"]["time"][5:13], row["cells"]["kind"]) for row in answer["rows"]]


def test_a_persons_timeline_has_their_records_in_any_role(full):
    since = {"startDate": "2025-01-01"}

    assert kinds(full.case.get("/timeline", parties=[full.handle("李四")], **since)) == [
        ("03-01 09", "call"), ("03-01 12", "transfer"), ("04-01 14", "stay"), ("04-03 08", "transfer"),
    ]  # fmt: skip
    assert kinds(full.case.get("/timeline", parties=[full.handle(A)], **since, endDate="2025-03-31")) == [
        ("03-01 09", "call")
    ]
    assert full.case.client.get(f"{full.case.path}/timeline", params={"parties": "[P999]"}).status_code == 404


def test_an_agents_timeline_has_only_the_kinds_that_it_is_granted(full, ann):
    catalog, codes = Catalog(ann), count()

    def ask(groups, **arguments):
        agent = catalog.agent(f"agent{next(codes)}", toolGroups=groups)
        return catalog.post("/tools/get_timeline/execute", caseId=full.case.id, agentId=agent, input=arguments)

    assert {kind for _, kind in kinds(ask(["person", "trans"])["result"])} == {"transfer"}
    assert not ask(["person", "trans"], kinds=["calls"])["ok"]
    assert not ask(["person"])["ok"]
    assert not ask(["person", "trans"], sort="memo")["ok"]


def test_the_graph_and_profiles_count_payments_as_the_totals_do(desk):
    desk.add_transfers(
        [
            [CARD_A, "张三", "2024-01-05 10:00:00", "出", "100", CARD_B, "李四", "both statements"],
            [CARD_B, "李四", "2024-01-05 10:00:00", "进", "100", CARD_A, "张三", "both statements"],
            [CARD_B, "李四", "2024-06-01 10:00:00", "出", "5300", CARD_A, "张三", "one statement"],
        ]
    )

    def figures(path, side, **query):
        rows = desk.case.get(path, **query)["rows"]
        (cells,) = [row["cells"] for row in rows if row["cells"][side] == desk.handle("张三")]
        return cells["transfers"], Decimal(cells["received"]), Decimal(cells["paid"])

    assert figures("/transfers/totals", "personName") == figures("/graph/neighbours", "subject") == (2, 5300, 100)
    (held,) = desk.case.get("/people/profile", parties=[desk.handle("张三")])["rows"]
    for name in ("ownRecords", "asOther"):
        assert held["cells"][name] == desk.evidence(**held["cellSources"][name])["total"] == 2


def test_a_hotel_is_in_the_graph_but_links_no_two_guests(desk):
    add_sample(desk, "stays")
    guests = [desk.handle(row[0]) for row in SAMPLES["stays"][1:]]
    (hotel,) = {edge["target"] for edge in desk.case.get("/graph")["edges"]}

    assert desk.case.get("/graph/paths", source=guests[0], target=hotel)["total"] == 1
    assert desk.case.get("/graph/paths", source=guests[0], target=guests[1])["total"] == 0


def test_the_stream_function_starts_without_numpy():
    script = "import sys; from casewise.api.http import routes_of; routes_of('stream'); print('numpy' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"False"

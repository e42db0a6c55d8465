from tests.support.client import ok, record


def listed(case):
    return [(one["day"], one["label"], one["daysBefore"], one["daysAfter"]) for one in case.get("/events")]


def test_several_events_share_a_day_and_dates_are_events(case):
    case.post("/dates", day="2024-05-20", label="Tender opens")
    case.post("/events", day="2024-05-20", label="Approval", daysBefore=30, daysAfter=0)
    case.post("/dates", day="2024-05-20", label="Approval")
    case.post("/dates", day="2024-06-01", label="Search")
    case.post("/events", day="2024-06-01", label="Interview")
    ok(case.client.delete(f"{case.path}/dates/2024-06-01"))

    assert listed(case) == [("2024-05-20", "Approval", 30, 0), ("2024-05-20", "Tender opens", 7, 3)]
    assert case.get("/dates") == [{"day": "2024-05-20", "label": label} for label in ("Approval", "Tender opens")]


def test_an_edit_is_refused_from_a_stale_page_or_onto_another_event(case):
    case.post("/events", day="2024-05-20", label="Approval")
    path = f"{case.path}/events/{case.post('/events', day='2024-05-21', label='Approval')['id']}"

    ok(case.client.patch(path, json={"daysAfter": 0, "expected": {"daysAfter": 3}}))
    assert case.client.patch(path, json={"daysAfter": 9, "expected": {"daysAfter": 3}}).status_code == 409
    assert case.client.patch(path, json={"day": "2024-05-20"}).status_code == 409
    assert case.client.patch(path, json={"daysBefore": -1}).status_code == 400
    assert listed(case) == [("2024-05-20", "Approval", 7, 3), ("2024-05-21", "Approval", 7, 0)]

    ok(case.client.delete(path))
    ok(case.client.delete(path))
    assert case.client.patch(path, json={"label": "Late"}).status_code == 404
    assert listed(case) == [("2024-05-20", "Approval", 7, 3)]


def test_events_stand_among_the_records_on_the_timeline(case):
    case.add_calls([record("13800000001", "13900000002", f"2024-05-{day} 10:00:00") for day in (19, 20)])
    for day, label in (("2024-05-20", "Tender"), ("2024-05-20", "Approval"), ("2024-06-01", "Search")):
        case.post("/events", day=day, label=label)

    def shown(**query):
        table = case.get("/timeline", **query)
        assert table["total"] == len(table["rows"])
        return [row["cells"]["event"] or row["cells"]["time"][:10] for row in table["rows"]]

    assert shown(endDate="2024-05-31") == ["2024-05-19", "Approval", "Tender", "2024-05-20"]
    assert shown(kinds="events", sort="-event") == ["Tender", "Search", "Approval"]
    assert shown(kinds="calls") == ["2024-05-19", "2024-05-20"]

from casewise.infra.storage import keep, key_of
from casewise.local.files import redeliver
from tests.support.analysis import LI, ZHANG, eventually
from tests.support.client import as_csv, record


def test_an_upload_whose_process_died_before_importing_it_is_imported(case, configure):
    started = case.post("/imports", filename="calls.csv")
    keep(key_of("uploads", int(case.id), started["id"]), as_csv([record(ZHANG, LI, "2024-01-05 10:00:00")]))

    def stored():
        redeliver()
        return case.get(f"/imports/{started['id']}")["stored"]

    assert stored() == 0
    configure(lease_seconds=0.01)
    assert eventually(stored) == 1

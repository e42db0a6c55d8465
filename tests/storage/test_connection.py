import threading

from casewise.db import connection
from casewise.db.connection import borrow
from casewise.infra.settings import settings
from tests.support.analysis import eventually


def test_whoever_has_waited_for_a_connection_gets_it_before_a_newcomer(database, configure):
    configure(connections=1)
    connection.close_all()
    served = []

    def use(name):
        with borrow():
            served.append(name)

    waiter = threading.Thread(target=use, args=["waiter"])
    with borrow():
        waiter.start()
        eventually(lambda: connection._pools["requests"].slots._waiting)
    use("newcomer")
    waiter.join()

    assert served == ["waiter", "newcomer"]


def test_a_process_frozen_in_the_middle_of_a_batch_loses_its_locks(case, configure):
    configure(lease_seconds=1)
    with connection.connect(settings().app_database_url) as frozen:
        wire = frozen.pgconn
        wire.enter_pipeline_mode()
        wire.send_query_params(b"select set_config('casewise.case_id', $1, true)", [case.id.encode()])
        wire.send_query_params(b"update cases set name = 'Frozen'", None)
        wire.send_flush_request()
        wire.flush()
        eventually(lambda: not case.scope.rows("select name from cases for no key update skip locked"))

        assert case.scope.value("update cases set name = name || ' again' returning name") == "Test case again"
        frozen.close()

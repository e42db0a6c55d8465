from tests.money.statements import CARD, OTHER, imported

TITLES = "交易卡号,交易户名,交易时间,交易金额,对方账号,对方户名"


def ends(case):
    rows = case.scope.rows(
        "select a.number as payer, b.number as payee, amount, grain from payment"
        " left join account a on a.no = payer left join account b on b.no = payee order by amount"
    )
    return [tuple(row.values()) for row in rows]


def test_a_payment_on_two_statements_is_one_with_both_its_ends_and_its_finest_time(case):
    paid = [f"{CARD},虚构甲,2024-03-01,-500,{OTHER},虚构乙", f"{CARD},虚构甲,2024-03-05,-700,,"]
    received = [f"{OTHER},虚构乙,2024-03-02 10:00:07,+500,{CARD},", f"{OTHER},虚构乙,2024-03-05 10:00:07,+700,{CARD},"]
    imported(case, TITLES, *paid)
    second = imported(case, TITLES, *received)
    assert ends(case) == [(CARD, OTHER, 500, 0), (CARD, OTHER, 700, 0)]
    case.post(f"/imports/{second['id']}/undo")
    assert ends(case) == [(CARD, OTHER, 500, 2), (CARD, None, 700, 2)]

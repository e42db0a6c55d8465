"""Patterns at the modest strength that somebody trying the product would plant."""

from tests.signals.small import A, B, C, X, Y, both_ways, brief, life, monthly

YEAR = range(1, 13)


def test_two_calls_a_month_in_one_direction_are_low(case):
    case.add_calls(life(A) + monthly(A, X, YEAR, (8, 19), other_name="Sam"))
    assert brief(case, "one_way") == [("one_way", "low", [A], X)]


def test_three_calls_a_month_are_enough_for_an_unknown_party_and_a_stop(case):
    case.add_calls(life(A) + both_ways(monthly(A, X, range(1, 9), (8, 13, 19))))
    assert {kind for kind, _, _, other in brief(case) if other == X} >= {"unknown_party", "sudden_stop"}


def test_a_contact_of_both_subjects_can_change_number(case):
    days = (2, 8, 13, 19, 24, 28)
    rows = [row for own in (A, B) for row in life(own) + monthly(own, X, range(1, 7), days)]
    case.add_calls(rows + [row for own in (A, B) for row in monthly(own, Y, range(7, 13), days)])
    assert brief(case, "number_swap") == [("number_swap", "low", [X], Y)]


def test_a_star_is_no_courier_where_all_calls_are_brief(case):
    rows = [row for own in (A, B, C) for row in life(own) + monthly(own, X, YEAR, (8, 19), direction="被叫")]
    case.add_calls([[*row[:5], 30, *row[6:]] for row in rows])
    assert brief(case, "star") == [("star", "low", [A, B, C], X)]

"""The demo's story. A builder buys four road contracts from a bureau's director, through a consultant.

Those around them do innocent things that look much the same.
"""

from datetime import timedelta

from casewise.domain.types import words
from casewise.local.fiction.demo import cast
from casewise.local.fiction.demo.cast import (
    BUILDER,
    CLERK,
    CONSULTANT,
    COUSIN,
    DIRECTOR,
    ENGINEER,
    FIRM,
    GROCER,
    MOTHER,
    WIFE,
)
from casewise.local.fiction.demo.diary import DAYS, WEEKDAYS, Diary, Visit, on

TENDERS = {
    on(3, 12): words("滨江路改造工程开标", "Riverside Road tender opened"),
    on(5, 21): words("东环大桥工程开标", "East Ring Bridge tender opened"),
    on(8, 6): words("机场连接线工程开标", "Airport Link tender opened"),
    on(10, 22): words("北山隧道工程开标", "North Hill Tunnel tender opened"),
}
# The consultant hears of the complaint, and changes his number.
COMPLAINT = on(11, 4)
SPRING_FESTIVAL, MOON_FESTIVAL = on(2, 10), on(9, 17)
TRANSFER, WAGE = words("转账", "Transfer"), words("工资", "Salary")
DEPOSIT, WITHDRAWAL = words("现金存入", "Cash deposit"), words("现金支取", "Cash withdrawal")


def tell() -> Diary:
    diary = Diary()
    for part in (_everyday_calls, _everyday_money, _innocent_lookalikes, _arranging, _paying):
        part(diary)
    return diary


def _everyday_calls(diary: Diary) -> None:
    random = diary.random
    for index, person in enumerate(cast.HOME_AND_WORK):
        friends = diary.friends[person] = cast.ACQUAINTANCES[index * 20 : index * 20 + 20]
        closeness = [1 / rank for rank in range(2, 22)]
        for friend in random.choices(friends, closeness, k=700 if person is CONSULTANT else 400):
            diary.chat(person, friend, diary.between(random.choice(DAYS), 8, 22))
    for one, other, calls in ((DIRECTOR, WIFE, 90), (WIFE, COUSIN, 30), (DIRECTOR, MOTHER, 25)):
        for day in random.sample(DAYS, calls):
            diary.chat(one, other, diary.between(day, 11, 21))
    for one, other in ((DIRECTOR, CLERK), (DIRECTOR, ENGINEER), (CLERK, ENGINEER)):
        for day in random.sample(WEEKDAYS, 45):
            diary.chat(one, other, diary.between(day, 8.5, 17.5))


def _everyday_money(diary: Diary) -> None:
    random = diary.random
    for month in range(1, 13):
        diary.pay(on(month, 8), cast.BUREAU, DIRECTOR, 11_860, WAGE)
        diary.pay(on(month, 8), cast.BUREAU, ENGINEER, 8_240, WAGE)
        diary.pay(on(month, 15), FIRM, BUILDER, 30_000, WAGE)
        diary.pay(on(month, 10), DIRECTOR, WIFE, 5_000, words("家用", "Housekeeping"))
        diary.pay(on(month, 18), FIRM, cast.QUARRY, random.randrange(150, 420) * 1000, words("材料款", "Invoice"))
    for person in (DIRECTOR, WIFE, COUSIN, ENGINEER, BUILDER, CONSULTANT):
        for day in random.sample(DAYS, 45):
            diary.pay(day, person, random.choice(cast.SHOPS), random.randrange(25, 700), words("消费", "Purchase"))
        for day in random.sample(DAYS, 4):
            diary.pay(day, person, None, random.choice([500, 1000, 2000]), WITHDRAWAL)
    diary.pay(SPRING_FESTIVAL, COUSIN, WIFE, 888, words("新年红包", "Red envelope"))


def _innocent_lookalikes(diary: Diary) -> None:
    random = diary.random
    # The director's mother is ill in June, and rings at night.
    for night in random.sample(range(1, 30), 14):
        diary.ring(MOTHER, DIRECTOR, diary.between(on(6, night), 0, 4))
    # The clerk passes on whatever calls come for the director.
    for day in random.sample(WEEKDAYS, 24):
        later = diary.ring(random.choice(diary.friends[CLERK]), CLERK, diary.between(day, 9, 17))
        diary.ring(CLERK, DIRECTOR, later)
    # The grocer banks her takings every week.
    for day in DAYS[:-3:7]:
        takings = random.randrange(280, 620) * 100
        diary.pay(day, None, GROCER, takings, DEPOSIT)
        diary.pay(day + timedelta(3), GROCER, cast.WHOLESALER, takings * 4 // 5, words("货款", "Goods"))
    diary.pay(on(1, 19), DIRECTOR, ENGINEER, 30_000, words("借款", "Loan"))
    diary.pay(on(7, 9), ENGINEER, DIRECTOR, 30_000, words("还款", "Loan repayment"))
    diary.travel([DIRECTOR, ENGINEER], cast.COLLEGE, on(6, 30), 2)


def _arranging(diary: Diary) -> None:
    random = diary.random
    for tender in TENDERS:
        for days_before in (6, 5, 3, 2, 1):
            day = tender - timedelta(days_before)
            diary.ring(CONSULTANT, DIRECTOR, diary.ring(BUILDER, CONSULTANT, diary.between(day, 10, 21)))
        # The director speaks to the builder himself only on a second card, in his usual phone.
        for days_before in (4, 2, 1, 0):
            diary.chat(cast.SECOND_CARD, BUILDER, diary.between(tender - timedelta(days_before), 21.5, 23))
        for days_after in (-9, 8):
            evening = diary.between(tender + timedelta(days_after), 19, 19.5)
            for person in (DIRECTOR, BUILDER):
                diary.visits.append(Visit(person, cast.TEAHOUSE, evening, evening + timedelta(hours=2)))
                diary.ring(
                    person, random.choice(diary.friends[person]), evening + timedelta(minutes=random.randrange(25))
                )
    diary.travel([DIRECTOR, BUILDER], cast.RESORT, on(4, 12), 3)
    diary.travel([DIRECTOR, BUILDER], cast.HARBOUR, on(8, 23), 2)


def _paying(diary: Diary) -> None:
    for tender, fee in zip(TENDERS, (200_000, 300_000, 250_000, 400_000), strict=True):
        diary.pay(tender + timedelta(13), cast.TREASURY, FIRM, fee * 12, words("工程款", "Works invoice"))
        diary.pay(tender + timedelta(20), FIRM, CONSULTANT, fee, words("咨询费", "Consulting fee"))
        diary.pay(tender + timedelta(21), CONSULTANT, COUSIN, fee * 9 // 10, TRANSFER)
        diary.pay(tender + timedelta(23), COUSIN, WIFE, fee * 9 // 10 - 5000, TRANSFER)
    for festival in (SPRING_FESTIVAL, MOON_FESTIVAL):
        diary.pay(festival - timedelta(2), BUILDER, WIFE, 66_000, TRANSFER)
    # Cash changes hands, and is banked in sums that are each too small to be reported.
    diary.pay(on(7, 15), BUILDER, None, 195_000, WITHDRAWAL)
    for day, yuan in ((16, 49_000), (17, 48_500), (18, 49_500), (19, 48_000)):
        diary.pay(on(7, day), None, WIFE, yuan, DEPOSIT)

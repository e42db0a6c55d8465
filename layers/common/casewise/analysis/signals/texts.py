"""All that a signal says, in both languages. A text holds no figure or party, only `{cell}`."""

# ruff: noqa: E501

from dataclasses import dataclass, replace

from casewise.domain.facts import column
from casewise.domain.types import Words, words

COLUMNS = {c.name: c for c in [
    column("personPhone", "party", "本方号码", "Subject's number"),
    column("otherPhone", "party", "对方号码", "Other number"),
    column("pairCalls", "calls", "双方通话总数", "All calls of the pair"),
    column("timedCalls", "calls", "其中记有时刻的通话（时段占比只按这些计算）", "Calls with a time of day, on which shares by hour rest"),
    column("nightCalls", "calls", "双方夜间通话", "Night calls of the pair"),
    column("nightShare", "percent", "夜间通话占双方通话", "Night share of the pair's calls"),
    column("nightDays", "days", "有夜间通话的天数", "Days with a night call"),
    column("usualNightShare", "percent", "本方与其他联系人的夜间占比", "Night share with the subject's other contacts"),
    column("outCalls", "calls", "本方呼出", "Calls made by the subject"),
    column("inCalls", "calls", "对方呼入", "Calls received by the subject"),
    column("outShare", "percent", "本方呼出占双方通话", "Share of the pair's calls made by the subject"),
    column("inShare", "percent", "对方呼入占双方通话", "Share of the pair's calls received by the subject"),
    column("usualOutShare", "percent", "本方与其他联系人的呼出占比", "Share made by the subject with other contacts"),
    column("usualInShare", "percent", "本方与其他联系人的呼入占比", "Share received by the subject from other contacts"),
    column("runMonths", "months", "最长连续联系（不计缺话单的月份）", "Longest run of contact, skipping months without records"),
    column("runCalls", "calls", "该连续期内的通话", "Calls in that run"),
    column("runStart", "month", "连续期起始月", "First month of the run"),
    column("runEnd", "month", "连续期结束月", "Last month of the run"),
    column("peakCalls", "calls", "该连续期内单月最多", "Most calls in any month of that run"),
    column("usualMonthlyCalls", "calls", "本方其他长期联系人在有联系月份的月均通话", "Average per month of contact with the subject's other lasting contacts"),
    column("namedShare", "percent", "本方同期其他常联系人有姓名的比例", "Share of the subject's other regular contacts of that time with a name"),
    column("finalCalls", "calls", "断联前末段的通话", "Calls in the last stretch before the stop"),
    column("lastCall", "date", "双方最后通话日", "Day of the pair's last call"),
    column("laterCalls", "calls", "此后本方与其他人的通话", "The subject's later calls with others"),
    column("festivalCalls", "calls", "双方节日通话", "Calls of the pair on festivals"),
    column("festivalDays", "days", "有通话的节日天数", "Festival days with a call"),
    column("festivalShare", "percent", "节日通话占双方通话", "Festival share of the pair's calls"),
    column("usualFestivalShare", "percent", "本方与其他联系人的节日占比", "Festival share with the subject's other contacts"),
    column("markedCalls", "calls", "双方在标记日期的通话", "Calls of the pair on marked dates"),
    column("markedDays", "days", "有通话的标记日期", "Marked dates with a call"),
    column("markedShare", "percent", "标记日期通话占双方通话", "Share of the pair's calls on marked dates"),
    column("usualMarkedShare", "percent", "本方与其他联系人在标记日期的占比", "Share on marked dates with the subject's other contacts"),
    column("starSubjects", "count", "与其经常联系的对象人数", "Subjects in regular contact with this party"),
    column("starCalls", "calls", "这些对象与其通话合计", "Calls of those subjects with this party"),
    column("starOutCalls", "calls", "其中由对象呼出", "Of those, made by the subjects"),
    column("starInCalls", "calls", "其中由对方呼入", "Of those, made by this party"),
    column("businessShare", "percent", "其中工作时段的占比", "Share of those calls in business hours"),
    column("commonContacts", "contacts", "这些对象的其他共同联系人", "Other contacts that all those subjects share"),
    column("takenContacts", "contacts", "新号码接手的联系人", "Contacts that the new number took over"),
    column("oldLastDay", "date", "旧号码正常使用的最后一天", "Last day of the old number's regular use"),
    column("newFirstDay", "date", "新号码正常使用的第一天", "First day of the new number's regular use"),
    column("oldShare", "percent", "这些联系人占旧号码此前通话", "Their share of the old number's calls until then"),
    column("newShare", "percent", "这些联系人占新号码此后通话", "Their share of the new number's calls since"),
    column("oldLaterCalls", "calls", "旧号码此后的零星通话", "Stray later calls of the old number"),
    column("payerAccount", "party", "付款账户", "Paying account"),
    column("payeeAccount", "party", "收款账户", "Receiving account"),
    column("joinedBy", "label", "账户与号码的关联依据", "How the accounts were joined to the numbers"),
    column("paidAmount", "money", "该联系人转给对象的总额", "Total paid by the contact to the subject"),
    column("paidTransfers", "transfers", "该联系人转给对象的笔数", "Payments by the contact to the subject"),
    column("relayedTransfers", "transfers", "紧随第三方相近来款的转入", "Payments that closely follow a like receipt from a third party"),
    column("fundingAmount", "money", "这些第三方来款的总额", "Total of those receipts from third parties"),
    column("usualReceipt", "money", "对象其他收款的中位数", "Median of the subject's other receipts"),
    column("meetingDays", "days", "同时出现在同一基站的天数（不计繁忙基站）", "Days on the same cell at the same time, busy cells aside"),
    column("meetingCells", "count", "涉及的基站数", "Different cells of those meetings"),
    column("chanceDays", "days", "按各自活动规律偶遇的预期天数", "Days expected by chance from where each usually is"),
    column("firstMeeting", "date", "首次同基站日期", "First day on the same cell"),
    column("lastMeeting", "date", "末次同基站日期", "Last day on the same cell"),
]}  # fmt: skip

TIES = {
    "family": words("对方已标记为家人，等级已相应下调。", "The other party is tagged as family, which lowers the level."),
    "colleague": words("对方已标记为同事，等级已相应下调。", "The other party is tagged as a colleague, which lowers the level."),
    "relation": words("人员资料载明双方有已知关系，等级已相应下调。", "The case records a known relation between them, which lowers the level."),
    "same_person": words("双方号码登记在同一人名下，等级已相应下调。", "The numbers belong to the same person, which lowers the level."),
    "other_number": words("双方此后改用同一人名下的其他号码继续联系，等级已相应下调。", "They went on talking on another number of the same person, which lowers the level."),
}  # fmt: skip
JOINS = {
    "declared": words("人员资料或研判人员已登记为同一人", "Declared as the same person, in a people file or by an analyst"),
    "subject_name": words("联系人的账户已登记；对象的账户仅姓名相同，未经核实", "The contact's account is declared; the subject's is matched by name alone, unverified"),
    "name": words("仅姓名相同，未经核实", "By name alone, unverified"),
}  # fmt: skip


@dataclass(frozen=True)
class Wording:
    type: Words
    title: Words
    reason: Words
    innocent: Words
    checks: tuple[Words, ...]


# fmt: off
_UNUSUAL = words("通联异常", "Unusual calling")
_IDENTIFY = words("查明 {otherPhone} 的机主和实际使用人，以及与对象的关系", "Establish who holds and uses {otherPhone}, and how they know the subject")
_NIGHT = Wording(
    _UNUSUAL,
    words("{personPhone} 与 {otherPhone} 的通话集中在夜间", "Calls between {personPhone} and {otherPhone} gather at night"),
    words("双方 {nightShare} 的通话在夜间，而本方与其他联系人为 {usualNightShare}。", "{nightShare} of their calls are at night, against {usualNightShare} with the subject's other contacts."),
    words("伴侣、上夜班或身处其他时区的亲友也会在夜间通话；话单时区有误同样如此。", "A partner, or somebody on night shifts or in another time zone, also calls at night. So does a file read in the wrong zone."),
    (_IDENTIFY, words("核对话单时区，再查看夜间通话的时长和基站", "Confirm the file's time zone, then look at the length and cells of the night calls")),
)
_OUT = Wording(
    _UNUSUAL,
    words("{personPhone} 频繁单向呼叫 {otherPhone}", "{personPhone} calls {otherPhone} often, and is hardly ever called back"),
    words("双方 {outShare} 的通话由本方呼出，而本方与其他联系人为 {usualOutShare}。", "The subject makes {outShare} of their calls, against {usualOutShare} with other contacts."),
    words("总机、商家和不常拨号的长辈通常只接不打；对方也可能用其他方式回复。", "A switchboard, a shop or an elderly relative seldom calls back, and replies may come by other means."),
    (_IDENTIFY, words("查看这些通话是否接通，以及通话前后双方联系了谁", "See whether the calls were answered, and whom each side called just before and after")),
)
_UNKNOWN = Wording(
    words("身份不明对手", "Unidentified party"),
    words("{personPhone} 与无姓名号码 {otherPhone} 持续高频联系", "{personPhone} is in lasting, frequent contact with unnamed {otherPhone}"),
    words("{runStart} 至 {runEnd} 通话 {runCalls}，对方没有姓名，而本方同期其他常联系人 {namedShare} 有姓名。", "They had {runCalls} from {runStart} to {runEnd}. The party has no name, while {namedShare} of the subject's other regular contacts have."),
    words("异网、外地或单位名下的号码常常查不到姓名，缺名不等于隐匿身份。", "Numbers of another network, region or employer often come without a name. That is not concealment."),
    (_IDENTIFY, words("查看本案其他对象是否也联系该号码", "See whether other subjects of the case have this contact")),
)
_FESTIVAL = Wording(
    words("敏感日期命中", "Sensitive dates"),
    words("{personPhone} 与 {otherPhone} 的通话集中在节日", "Calls between {personPhone} and {otherPhone} gather on festivals"),
    words("双方在节日通话 {festivalCalls}，占全部通话的 {festivalShare}，明显高于平常水平。", "They had {festivalCalls} on festivals, {festivalShare} of all their calls and well above the usual share."),
    words("亲友和客户在节日互致问候、安排聚会十分常见。", "Relatives, friends and customers greet each other and arrange visits on festivals."),
    (_IDENTIFY, words("查看这些日期前后的转账和基站记录", "Look at transfers and cells around those dates")),
)
_SWAP = Wording(
    words("疑似换号", "Possible change of number"),
    words("{personPhone} 沉寂后，{otherPhone} 接手了它的联系人", "{personPhone} falls silent and {otherPhone} takes over its contacts"),
    words("旧号码正常使用至 {oldLastDay}，新号码自 {newFirstDay} 起活跃，其 {newShare} 的通话是与旧号码的联系人。", "The old number is in regular use until {oldLastDay}. The new is from {newFirstDay}, with {newShare} of its calls among the old number's contacts."),
    words("换运营商、丢手机或工作交接都会如此；也可能只是调取的话单时段不同。", "A new operator, a lost phone or a job handed over looks the same. So do logs that were requested for different periods."),
    (
        words("比对新旧号码的机主、手机串号和常用基站", "Compare the holders, handsets and usual cells of the numbers"),
        words("补调 {otherPhone} 此前和 {personPhone} 此后的话单", "Request the earlier records of {otherPhone} and the later records of {personPhone}"),
    ),
)
_RELAYED = Wording(
    words("白手套", "Money through an intermediary"),
    words("第三方资金经联系人 {otherPhone} 转给 {personPhone}", "Money from a third party reaches {personPhone} through contact {otherPhone}"),
    words("{payerAccount} 向 {payeeAccount} 转入 {paidAmount}，其中 {relayedTransfers}紧随第三方的相近来款。关联依据：{joinedBy}。", "{payerAccount} paid {paidAmount} to {payeeAccount}, with {relayedTransfers} soon after a like receipt from a third party. Link between accounts and numbers: {joinedBy}."),
    words("代收代付、借款、还款和正常生意往来都有这种形态；同名者也未必是同一人。", "Collecting for somebody, a loan, a repayment and ordinary trade all look like this. People who share a name may be strangers."),
    (
        words("用开户资料核实 {payerAccount} 与 {otherPhone} 属于同一人", "Confirm from the bank's records that {payerAccount} and {otherPhone} belong to the same person"),
        words("追查资金来源和转账事由，并比对转账前后的通话", "Trace where the money came from and why it was paid, and compare the calls around each payment"),
    ),
)

WORDINGS: dict[tuple[str, str], Wording] = {
    ("night", ""): _NIGHT,
    ("night", "alone"): replace(
        _NIGHT,
        reason=words("双方 {nightShare} 的通话在夜间。本方其他通话太少，无法判断这是否为其习惯。", "{nightShare} of their calls are at night. The subject has too few other calls to tell whether that is a habit."),
    ),
    ("one_way", "out"): _OUT,
    ("one_way", "in"): replace(
        _OUT,
        title=words("{otherPhone} 频繁单向呼叫 {personPhone}", "{otherPhone} calls {personPhone} often, and is hardly ever called back"),
        reason=words("双方 {inShare} 的通话由对方呼入，而本方与其他联系人为 {usualInShare}。", "The subject receives {inShare} of their calls, against {usualInShare} with other contacts."),
        innocent=words("快递、推销、催收和单位调度通常只打不接。", "Couriers, sellers, debt collectors and dispatchers call without being called back."),
    ),
    ("sparse", ""): Wording(
        _UNUSUAL,
        words("{personPhone} 与 {otherPhone} 长期保持低频而规律的联系", "{personPhone} and {otherPhone} keep up long, thin and regular contact"),
        words("{runStart} 至 {runEnd} 凡有话单的月份都有通话，单月最多 {peakCalls}。偶然的联系很少这样均匀。", "From {runStart} to {runEnd} they spoke in every month with records, with at most {peakCalls} in any. Casual contact is seldom so even."),
        words("房租、账单、复诊和定期问候亲属都会形成按月的联系。", "Rent, bills, check-ups and a regular call to a relative all come round monthly."),
        (_IDENTIFY, words("查看通话是否落在每月固定的日子，前后有无转账", "See whether the calls fall on a set day of the month, and whether transfers go with them")),
    ),
    ("unknown_party", ""): _UNKNOWN,
    ("unknown_party", "withheld"): replace(
        _UNKNOWN,
        title=words("{personPhone} 持续有大量不显示对方号码的通话", "{personPhone} keeps having calls that show no other number"),
        reason=words("{runStart} 至 {runEnd} 有 {runCalls}没有对方号码的通话。", "From {runStart} to {runEnd} there were {runCalls} with no other number."),
        innocent=words("这些通话可能来自许多不同的人：网络电话、总机和导出缺陷都不显示号码。", "These calls may come from many people: internet calls, switchboards and faulty exports all leave the number out."),
        checks=(words("向运营商调取这些通话的原始主叫号码", "Ask the operator for the originating numbers of these calls"),),
    ),
    ("sudden_stop", ""): Wording(
        words("反常断联", "Sudden silence"),
        words("{personPhone} 与 {otherPhone} 的稳定联系在 {lastCall} 后中断", "Steady contact between {personPhone} and {otherPhone} ends on {lastCall}"),
        words("此前连续 {runMonths}共通话 {runCalls}，末段仍有 {finalCalls}；此后本方与其他人仍有 {laterCalls}通话。", "They had {runCalls} over {runMonths}, and still {finalCalls} in the last stretch. Afterwards the subject's log goes on, with {laterCalls} to or from others."),
        words("项目结束、离职、搬家、失和或改用聊天软件都会使通话中断。", "A finished job, a move, a quarrel or a switch to a messaging app all end calls."),
        (
            words("查明 {lastCall} 前后发生了什么，{otherPhone} 是否仍在使用", "Find out what happened around {lastCall}, and whether {otherPhone} is still in use"),
            words("查看此后新出现的号码", "Look at the numbers that first appear afterwards"),
        ),
    ),
    ("sensitive_date", "festival"): _FESTIVAL,
    ("sensitive_date", "marked"): replace(
        _FESTIVAL,
        title=words("{personPhone} 与 {otherPhone} 的通话集中在本案标记的日期", "Calls between {personPhone} and {otherPhone} gather on dates marked in the case"),
        reason=words("双方在标记日期通话 {markedCalls}，占全部通话的 {markedShare}，明显高于平常水平。", "They had {markedCalls} on marked dates, {markedShare} of all their calls and well above the usual share."),
        innocent=words("当天可能恰有无关的急事，事发后亲友也会来电询问。", "Something unrelated may have come up that day, and friends call when they hear news."),
    ),
    ("star", ""): Wording(
        words("攻守同盟", "Possible coordination"),
        words("{otherPhone} 是 {personPhone} 的共同联系人", "{otherPhone} is a shared contact of {personPhone}"),
        words("这些对象各自与其经常联系，合计通话 {starCalls}，其中 {businessShare} 在工作时段。", "Each of these subjects is in regular contact with this party: {starCalls} in all, {businessShare} of them in business hours."),
        words("同一单位的总机或领导、共同的亲友、同片区的商家都会成为共同联系人。", "An office, a manager, a mutual friend or a local shop is shared in the same way."),
        (_IDENTIFY, words("查看其与各对象的通话是否前后相接", "See whether its calls with the different subjects follow closely on each other")),
    ),
    ("number_swap", ""): _SWAP,
    ("number_swap", "circle"): replace(
        _SWAP,
        reason=words("旧号码正常使用至 {oldLastDay}，新号码自 {newFirstDay} 起活跃。旧号码的联系人多数也疑似换号，本条推断以那些换号成立为前提。", "The old number is in regular use until {oldLastDay}, and the new from {newFirstDay}. Most of the contacts seem to have changed numbers too, and this inference rests on those changes."),
    ),
    ("money_link", "relayed"): _RELAYED,
    ("money_link", "direct"): replace(
        _RELAYED,
        title=words("联系人 {otherPhone} 向 {personPhone} 转入大额资金", "Contact {otherPhone} pays large sums to {personPhone}"),
        reason=words("{payerAccount} 向 {payeeAccount} 转入 {paidAmount}，现有流水未显示资金来源。关联依据：{joinedBy}。", "{payerAccount} paid {paidAmount} to {payeeAccount}. The records at hand do not show where it came from. Link between accounts and numbers: {joinedBy}."),
    ),
    ("co_location", ""): Wording(
        words("时空伴随", "Moving together"),
        words("{personPhone} 与 {otherPhone} 多次同时出现在同一基站", "{personPhone} and {otherPhone} are repeatedly on the same cell at the same time"),
        words("不计繁忙基站，双方有 {meetingDays}同时出现在同一基站，按各自活动规律预期为 {chanceDays}。", "Busy cells aside, they share a cell at the same time on {meetingDays}, where chance would give {chanceDays}."),
        words("基站覆盖范围很大，同基站不等于见面；同路通勤、同住或同场活动都会如此。", "A cell covers a wide area, so sharing it is not meeting. A common commute, home or event has the same effect."),
        (
            words("查明这些基站的位置和覆盖范围", "Find out where these cells are and what they cover"),
            words("用其他记录核实双方是否见面，并查看前后的通话", "Check other records for an actual meeting, and look at the calls before and after"),
        ),
    ),
}
WORDINGS["star", "day_only"] = replace(
    WORDINGS["star", ""],
    reason=words("这些对象各自与其经常联系，合计通话 {starCalls}。话单没有时刻，无法判断是否在工作时段。", "Each of these subjects is in regular contact with this party: {starCalls} in all. The records give no times, so they may all be in business hours."),
)
# fmt: on

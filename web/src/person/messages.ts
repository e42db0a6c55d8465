import type { Messages } from '@/i18n'

export default {
  person: {
    title: ['人员档案', 'Profile'],
    open: ['打开档案', 'Open profile'],
    edit: ['修改信息', 'Edit details'],
    showMore: ['显示更多', 'Show more'],
    relations: ['已知关系', 'Declared relations'],
    noRelations: ['尚未登记。可在“修改信息”中添加。', 'None yet. Add one under “Edit details”.'],
    noSignals: ['没有涉及此对象的信号。', 'No signal names them.'],
    findings: ['信号与线索', 'Signals and leads'],
    holds: ['号码和账户', 'Numbers and accounts'],
    handsets: ['用过的手机', 'Handsets used'],
    top: ['常联系人', 'Top contacts'],
    calledBy: ['与调查对象的通话', 'Calls with the subjects'],
    changes: ['新出现和消失的联系人', 'New and vanished contacts'],
    money: ['资金往来', 'Money received and paid'],
    places: ['常去地点', 'Usual places'],
    stays: ['住宿和出行', 'Stays and journeys'],
    records: ['相关记录', 'Records that name it'],
    mentions: ['案卷中的提及', 'Mentions in documents'],
    noMentions: ['案卷中没有提及。', 'No document mentions them.'],
  },
} satisfies Messages

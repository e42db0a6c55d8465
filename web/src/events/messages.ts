import type { Messages } from '@/i18n'

export default {
  events: {
    title: ['事件', 'Events'],
    hint: [
      '开标、审批、谈话等有日期的事。集中在其前后的联系和资金往来会形成信号。事件名称不会发送给模型。',
      'Tenders, approvals, interviews. Contact and money that gather around them raise signals. No model sees their labels.',
    ],
    add: ['添加事件', 'Add event'],
    edit: ['编辑', 'Edit'],
    editing: ['编辑事件', 'Edit event'],
    import: ['导入事件表', 'Import a sheet'],
    none: ['还没有事件', 'No events yet'],
    noneHint: [
      '逐个添加，或导入含“日期”和“事件”两列的表格。',
      'Add one, or import a sheet with the columns Date and Event.',
    ],
    day: ['日期', 'Day'],
    label: ['事件', 'What happened'],
    example: ['例如：开标', 'For example, bids opened'],
    before: ['之前天数', 'Days before'],
    after: ['之后天数', 'Days after'],
    window: ['关注时段', 'Days looked at'],
    source: ['来源', 'From'],
    byHand: ['手动添加', 'Added by hand'],
    edited: ['已手动修改', 'Edited by hand'],
    removing: [
      '{day} 的“{label}”将被移除，依据它的线索会被标为已过时。',
      '“{label}” on {day} will go, and clues that rest on it will be marked.',
    ],
  },
} satisfies Messages

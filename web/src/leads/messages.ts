import type { Messages } from '@/i18n'

export default {
  keep: {
    button: ['记入线索', 'Keep as a lead'],
    title: ['线索标题', 'Title'],
    titleHint: ['用一句话说明发现了什么', 'What you found, in one sentence'],
    note: ['说明', 'Your words'],
    hint: ['相关记录随线索一同保存。', 'The records behind it are kept with the lead.'],
    kept: ['已记入线索', 'Kept as a lead'],
    tooMany: [
      '一条线索最多包含 {n} 组记录，请先缩小范围。',
      'A lead holds up to {n} sets of records. Narrow the view first.',
    ],
    tickRow: ['选择此行', 'Select this row'],
    tickPage: ['选择本页各行', 'Select this page’s rows'],
    ticked: ['已选 {n} 行', '{n} selected'],
    untick: ['取消选择', 'Clear selection'],
    first: ['移到最前', 'Move to the top'],
    up: ['上移', 'Move up'],
    down: ['下移', 'Move down'],
  },
} satisfies Messages

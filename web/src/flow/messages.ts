import type { Messages } from '@/i18n'

export default {
  flow: {
    title: ['资金追踪', 'Trace a sum'],
    diagram: ['资金流向图', 'Flow of money'],
    hint: ['钱从左向右流动。点击箭头查看记录。', 'Money moves from left to right. An arrow opens its records.'],
    start: ['所追踪的转账', 'The transfer traced'],
    linked: ['按分配规则关联的转账', 'Linked by the allocation rule'],
    stop: ['到此为止的部分', 'Where a part stops'],
    nobody: ['现金或未写明的对方', 'Cash, or nobody named'],
    of: ['（该笔共 {amount}）', '(of {amount})'],
  },
} satisfies Messages

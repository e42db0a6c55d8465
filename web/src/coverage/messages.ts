import type { Messages } from '@/i18n'

export default {
  coverage: {
    title: ['记录范围', 'Coverage'],
    hint: [
      '本案有谁的哪些月份，还缺什么。没有记录，不等于没有往来。',
      'Whose months the case holds, and what it lacks. No records does not mean no contact.',
    ],
    held: ['已有的记录', 'Records held'],
    legend: ['点击色条查看记录，斜线为没有记录的月份。', 'A bar opens its records. Hatched months have none.'],
    whose: ['本方', 'Whose'],
    kind: ['类型', 'Kind'],
    months: ['月数', 'Months'],
    gaps: ['其间缺少', 'Gaps'],
    requests: ['待调取的记录', 'What to request next'],
    none: ['还没有记录', 'No records yet'],
    noneHint: ['请先导入话单或流水。', 'Import call records or statements first.'],
  },
} satisfies Messages

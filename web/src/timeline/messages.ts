import type { Messages } from '@/i18n'

export default {
  timeline: {
    title: ['时间线', 'Timeline'],
    hint: [
      '每人一条泳道。滚轮缩放，拖动平移，点击标记查看记录，点击事件查看其前后几天。',
      'A lane for each person. Scroll to zoom and drag to move. A mark opens its records, and an event the days around it.',
    ],
    people: ['人员', 'People'],
    kinds: ['记录类型', 'Kinds of record'],
    span: {
      all: ['全部', 'All'],
      month: ['月', 'Month'],
      week: ['周', 'Week'],
      day: ['日', 'Day'],
      hour: ['小时', 'Hour'],
    },
    step: {
      year: ['每格一年', 'A bar is a year'],
      month: ['每格一个月', 'A bar is a month'],
      week: ['每格一周', 'A bar is a week'],
      day: ['每格一天', 'A bar is a day'],
      hour: ['每格一小时', 'A bar is an hour'],
      minute: ['每格一分钟', 'A bar is a minute'],
    },
    scale: ['高度按各行自己的最大值缩放', 'each row has its own scale'],
    earlier: ['更早', 'Earlier'],
    later: ['更晚', 'Later'],
    events: ['事件', 'Events'],
    in: ['收入', 'Received'],
    out: ['支出', 'Paid'],
    records: ['{n} 条记录', 'Records: {n}'],
    dayOnly: ['只有日期，时刻不明', 'Date only, time unknown'],
    missing: ['没有本人的记录', 'No own records held'],
    seenByOthers: ['见于他人记录', "in others' files"],
    nothing: ['没有记录', 'No records'],
    listed: ['这些日期的记录', 'The records of these days'],
    empty: [
      '导入话单、流水或住宿记录后，这里会按时间列出。',
      'Import calls, statements or stays to see them over time.',
    ],
  },
} satisfies Messages

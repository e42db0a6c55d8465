import type { Messages } from '@/i18n'

export default {
  find: {
    title: ['全案查找', 'Find in this case'],
    placeholder: ['查找姓名、号码、附言或案卷', 'Find anyone, any memo or passage'],
    results: ['查找“{text}”', 'Results for “{text}”'],
    hint: [
      '在顶部的查找框中输入姓名、号码或账号的一部分，或附言、案卷中的词语。',
      'In the box at the top, type part of a name, number or account, or words from a memo or document.',
    ],
    parties: ['人员、号码与账户', 'People, numbers and accounts'],
    noParties: ['没有这样的姓名或号码。', 'No name or number matches.'],
    records: ['附言、记录与事件', 'Memos, records and events'],
    noRecords: ['没有记录含有这些字。', 'No record holds these words.'],
    passages: ['案卷段落', 'Passages in documents'],
    noPassages: ['案卷中没有找到。', 'No document holds these words.'],
  },
} satisfies Messages

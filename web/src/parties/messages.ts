import type { Messages } from '@/i18n'

export default {
  parties: {
    hint: [
      '直接修改姓名和标签。家人、同事和服务号码会影响信号的等级。',
      'Edit names and tags in place. Signals allow for family, colleagues and service numbers.',
    ],
    search: ['查找', 'Search'],
    name: ['姓名', 'Name'],
    number: ['号码', 'Number'],
    tag: ['标签', 'Tag'],
    noTag: ['无', 'None'],
    subject: ['对象', 'Subject'],
    P: ['人员', 'Person'],
    N: ['电话', 'Phone'],
    A: ['账户', 'Account'],
    kind: {
      all: ['全部', 'All'],
      person: ['人员', 'People'],
      phone: ['电话', 'Phones'],
      account: ['账户', 'Accounts'],
    },
    holds: ['名下号码与账户', 'Phones and accounts'],
    part: ['解除关联', 'Detach'],
    declared: ['将此人登记为：{label}', 'lists this person as: {label}'],
    short: ['短号', 'Short numbers'],
    onlyFor: ['仅在 {owner} 的话单中', 'only in the records of {owner}'],
    fullNumber: ['此短号对应的完整号码', 'The full number behind this short one'],
    same: ['与以下人员或号码是同一人', 'The same person as'],
    join: ['合并', 'Join'],
  },
} satisfies Messages

import type { Messages } from '@/i18n'

export default {
  fault: {
    form: ['格式不正确', 'this is not in the right form'],
    startDate: ['开始日期', 'Start date'],
    endDate: ['结束日期', 'End date'],
    number: ['号码', 'Number'],
  },
} satisfies Messages

import type { Messages } from '@/i18n'

export default {
  sideMenu: {
    open: ['菜单', 'Menu'],
    analyse: ['研判', 'Findings'],
    calls: ['查通话', 'Look at calls'],
    money: ['查资金', 'Follow the money'],
    explore: ['查关系与行踪', 'Links, time, place'],
    case: ['整理材料', 'Case material'],
    manage: ['管理本案', 'Manage the case'],
  },
} satisfies Messages

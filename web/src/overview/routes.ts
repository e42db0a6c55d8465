import { LayoutDashboard } from 'lucide-vue-next'
import type { RouteRecordRaw } from 'vue-router'
import OverviewPage from './OverviewPage.vue'

export const caseRoutes: RouteRecordRaw[] = [
  {
    path: 'overview',
    name: 'overview',
    component: OverviewPage,
    meta: { title: 'overview.title', menu: 'start', icon: LayoutDashboard },
  },
]

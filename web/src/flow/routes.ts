import { Workflow } from 'lucide-vue-next'
import type { RouteRecordRaw } from 'vue-router'

export const caseRoutes: RouteRecordRaw[] = [
  {
    path: 'trace',
    name: 'trace',
    component: () => import('./TracePage.vue'),
    meta: { title: 'flow.title', menu: 'money', icon: Workflow },
  },
]

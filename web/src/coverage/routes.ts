import { ClipboardList } from 'lucide-vue-next'
import type { RouteRecordRaw } from 'vue-router'

export const caseRoutes: RouteRecordRaw[] = [
  {
    path: 'coverage',
    name: 'coverage',
    component: () => import('./CoveragePage.vue'),
    meta: { title: 'coverage.title', menu: 'case', icon: ClipboardList },
  },
]

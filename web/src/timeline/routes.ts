import { ChartGantt } from 'lucide-vue-next'
import type { RouteRecordRaw } from 'vue-router'

export const caseRoutes: RouteRecordRaw[] = [
  {
    path: 'timeline',
    name: 'timeline',
    component: () => import('./TimelinePage.vue'),
    meta: { title: 'timeline.title', menu: 'explore', icon: ChartGantt },
  },
]

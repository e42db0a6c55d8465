import { Waypoints } from 'lucide-vue-next'
import type { RouteRecordRaw } from 'vue-router'

export const caseRoutes: RouteRecordRaw[] = [
  {
    path: 'graph',
    name: 'graph',
    component: () => import('./LinksPage.vue'),
    meta: { title: 'page.graph', menu: 'explore', order: -1, icon: Waypoints },
  },
]

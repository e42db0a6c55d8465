import { Map } from 'lucide-vue-next'
import type { RouteRecordRaw } from 'vue-router'

export const caseRoutes: RouteRecordRaw[] = [
  {
    path: 'map',
    name: 'map',
    component: () => import('./MapPage.vue'),
    meta: { title: 'map.title', menu: 'explore', icon: Map },
  },
]

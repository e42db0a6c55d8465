import { CalendarClock } from 'lucide-vue-next'
import type { RouteRecordRaw } from 'vue-router'

export const caseRoutes: RouteRecordRaw[] = [
  {
    path: 'events',
    name: 'events',
    component: () => import('./EventsPage.vue'),
    meta: { title: 'events.title', menu: 'case', icon: CalendarClock },
  },
]

import type { RouteRecordRaw } from 'vue-router'

export const caseRoutes: RouteRecordRaw[] = [
  { path: 'search', name: 'search', component: () => import('./SearchPage.vue'), meta: { title: 'find.title' } },
]

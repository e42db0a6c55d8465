import { Table2 } from 'lucide-vue-next'
import type { RouteRecordRaw } from 'vue-router'

export const caseRoutes: RouteRecordRaw[] = [
  {
    path: 'tables',
    name: 'tables',
    meta: { title: 'tables.title', menu: 'explore', order: 9, icon: Table2 },
    redirect: { name: 'allTables' },
    children: [
      { path: '', name: 'allTables', component: () => import('./TablesPage.vue') },
      { path: ':table(.+)', name: 'table', component: () => import('./TablePage.vue') },
    ],
  },
]

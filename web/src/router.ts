import * as icons from './shell/icons'
import type { Component } from 'vue'
import { createRouter, createWebHashHistory, type RouteRecordRaw } from 'vue-router'
import { takeLinkToken } from './api/auth'

export type Menu = 'header' | 'analyse' | 'explore' | 'case'

declare module 'vue-router' {
  interface RouteMeta {
    /** The key of the page's name. */
    title?: string
    /** Lists a named route in the header's menu, or in that group of a case's sidebar. */
    menu?: Menu
    icon?: Component
    /** Listed for administrators only. The server decides what is allowed. */
    admin?: boolean
  }
}

/** A folder adds pages with a `routes.ts` that exports `routes`, or `caseRoutes` for pages inside a case. */
const added = Object.values(
  import.meta.glob<{ routes?: RouteRecordRaw[]; caseRoutes?: RouteRecordRaw[] }>('./*/routes.ts', { eager: true }),
)

const page = (name: keyof typeof icons, menu: Menu, component: () => Promise<Component>): RouteRecordRaw => ({
  path: name,
  name,
  component,
  meta: { title: `page.${name}`, menu, icon: icons[name] },
})

export const caseRoutes: RouteRecordRaw[] = [
  page('continuous', 'analyse', () => import('./contacts/ContinuousPage.vue')),
  page('signals', 'analyse', () => import('./contacts/SignalsPage.vue')),
  page('leads', 'analyse', () => import('./insight/LeadsPage.vue')),
  page('records', 'explore', () => import('./explore/RecordsPage.vue')),
  page('heatmap', 'explore', () => import('./explore/HeatmapPage.vue')),
  page('graph', 'explore', () => import('./explore/GraphPage.vue')),
  page('matrix', 'explore', () => import('./explore/MatrixPage.vue')),
  page('transfers', 'explore', () => import('./explore/TransfersPage.vue')),
  page('meetings', 'explore', () => import('./explore/MeetingsPage.vue')),
  page('imports', 'case', () => import('./imports/ImportsPage.vue')),
  page('parties', 'case', () => import('./parties/PartiesPage.vue')),
  page('settings', 'case', () => import('./cases/SettingsPage.vue')),
  page('audit', 'case', () => import('./cases/AuditPage.vue')),
  ...added.flatMap((file) => file.caseRoutes ?? []),
]

export function makeRouter() {
  const router = createRouter({
    history: createWebHashHistory(),
    routes: [
      { path: '/', name: 'cases', component: () => import('./cases/CasesPage.vue'), meta: { title: 'page.cases' } },
      {
        path: '/cases/:caseId',
        component: () => import('./shell/CaseRoute.vue'),
        children: [{ path: '', name: 'case', redirect: { name: 'continuous' } }, ...caseRoutes],
      },
      ...added.flatMap((file) => file.routes ?? []),
      { path: '/:rest(.*)', component: () => import('./shell/NotFound.vue') },
    ],
  })
  router.beforeEach(({ path, query: { token, ...query } }) => {
    if (typeof token !== 'string') return true
    takeLinkToken(token)
    return { path, query, replace: true }
  })
  return router
}

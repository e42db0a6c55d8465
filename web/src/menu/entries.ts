import { Banknote, Gift, Route, UsersRound } from 'lucide-vue-next'
import { type Component, ref } from 'vue'
import type { LocationQuery, RouteLocationNormalizedLoaded, RouteLocationRaw, RouteRecordRaw } from 'vue-router'
import { t } from '@/i18n'
import { declared, say } from '@/shell/declared'

/** A case's menu, from the top. The first group has no heading. */
const GROUPS = ['start', 'analyse', 'calls', 'money', 'explore', 'case', 'manage'] as const
export type Group = (typeof GROUPS)[number]

/** Analyses with no page of their own that are used often enough to be listed. */
const TABLES: { table: string; menu: Group; icon: Component }[] = [
  { table: 'calls/top', menu: 'calls', icon: UsersRound },
  { table: 'transfers/chains', menu: 'money', icon: Route },
  { table: 'transfers/handovers', menu: 'money', icon: Banknote },
  { table: 'transfers/gifts', menu: 'money', icon: Gift },
]

export interface Entry {
  label: string
  icon: Component
  to: RouteLocationRaw
  current: boolean
}
export interface Section {
  title?: string
  entries: Entry[]
}

/** On a phone, the menu covers the page until something is chosen. */
export const menuOpen = ref(false)

export function caseMenu(
  pages: RouteRecordRaw[],
  route: RouteLocationNormalizedLoaded,
  queries: Record<string, LocationQuery>,
): Section[] {
  const tables = TABLES.flatMap(({ table, menu, icon }) =>
    declared
      .value!.analyses.filter(({ name, ownPage }) => name === table && !ownPage)
      .map(({ label }) => ({
        menu,
        order: 0,
        label: say(label),
        icon,
        to: { name: 'table', params: { table } },
        current: route.params.table === table,
      })),
  )
  const own = pages
    .filter(({ meta }) => meta?.menu)
    .map(({ name, meta }) => ({
      menu: meta!.menu,
      order: meta!.order ?? 0,
      label: t(meta!.title!),
      icon: meta!.icon!,
      to: { name, query: queries[String(name)] },
      current: !tables.some(({ current }) => current) && route.matched.some((one) => one.name === name),
    }))
  const all = [...own, ...tables].sort((a, b) => a.order - b.order)
  return GROUPS.map((group, at) => ({
    title: at ? t(`sideMenu.${group}`) : undefined,
    entries: all.filter(({ menu }) => menu === group),
  }))
}

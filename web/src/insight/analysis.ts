import { inject, type InjectionKey, provide, shallowReactive, watch } from 'vue'
import type { LocationQuery } from 'vue-router'
import { api, ask, type Filters, type Schemas } from '@/api/client'
import { useConversation } from '@/conversation/conversation'

type Scope = Schemas['Session']['scope']
const ANALYSIS: InjectionKey<ReturnType<typeof provideAnalysis>> = Symbol('analysis')

export const useAnalysis = () => inject(ANALYSIS)!

/** The drawer's state. It belongs to the case, so that a run goes on while the analyst follows its links. */
export function provideAnalysis(caseId: string) {
  const conversation = useConversation('/insight/continuous', caseId)
  // Kept for the tab, so that a reload finds the drawer as it was.
  const [OPEN, OWN] = [`casewise.open.${caseId}`, `casewise.own.${caseId}`]
  let turn = 0

  const analysis = shallowReactive({
    conversation,
    shown: false,
    full: false,
    /** The table's filters, as applied and as the address has them. */
    filters: undefined as Filters | undefined,
    pageQuery: {} as LocationQuery,
    error: null as unknown,
    retry: async () => {},
    start,
    open,
    again,
    close,
  })

  async function show(sessionId: () => Promise<string>) {
    const mine = ++turn
    conversation.leave()
    Object.assign(analysis, { shown: true, error: null, retry: () => show(sessionId) })
    try {
      const id = await sessionId()
      if (mine !== turn) return
      sessionStorage.setItem(OPEN, id)
      if (!(await conversation.open(id))) throw conversation.error
      if (!conversation.messages.length && conversation.session?.status === 'ACTIVE') void conversation.send()
    } catch (error) {
      if (mine === turn) analysis.error = error
    }
  }

  /** Analyses, or shows the existing report where filters and data are unchanged. */
  function start(filters: Filters, scope: Scope = 'BATCH', reuse = true) {
    const body = { caseId, scope, filters, reuse }
    return show(async () => (await ask(api.POST('/insight/continuous/sessions', { body }))).sessionId)
  }

  function open(id: string) {
    return show(async () => id)
  }

  /** A colleague's run, which this tab only watches, is left alone. */
  function stopOwnRun() {
    if (sessionStorage.getItem(OWN) === conversation.session?.id) void conversation.stop()
  }

  function again() {
    const { scope, context } = conversation.session!
    stopOwnRun()
    return start((scope === 'BATCH' && analysis.filters) || context!.filters, scope, false)
  }

  function close() {
    turn++
    stopOwnRun()
    conversation.leave()
    sessionStorage.removeItem(OPEN)
    Object.assign(analysis, { shown: false, full: false })
  }

  watch(
    () => conversation.asking,
    (asking) => asking && sessionStorage.setItem(OWN, conversation.session!.id),
    { flush: 'sync' },
  )
  watch([() => conversation.session, () => conversation.live, () => conversation.following], ([session, live, why]) => {
    if (session && (!live || why === 'busy') && sessionStorage.getItem(OWN) === session.id)
      sessionStorage.removeItem(OWN)
  })
  const earlier = sessionStorage.getItem(OPEN)
  if (earlier) void open(earlier)
  provide(ANALYSIS, analysis)
  return analysis
}

export function sameFilters(a: Filters, b: Filters): boolean {
  const names = Object.keys({ ...a, ...b }) as (keyof Filters)[]
  const plain = (value: unknown) => JSON.stringify([value || []].flat().sort())
  return names.every((name) => plain(a[name]) === plain(b[name]))
}

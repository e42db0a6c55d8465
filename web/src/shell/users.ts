import { reactive } from 'vue'
import { api, ask } from '@/api/client'

const BATCH = 20
const names = reactive(new Map<string, string>())
const asked = new Set<string>()
const waiting: string[] = []

/** A user's name, for a template or a computed value. The ids that one page shows are looked up together. */
export function userName(id: string | null | undefined): string {
  if (!id) return ''
  if (!asked.has(id)) {
    asked.add(id)
    if (waiting.push(id) === 1) queueMicrotask(lookUpWaiting)
  }
  return names.get(id) ?? '…'
}

function lookUpWaiting() {
  while (waiting.length) void lookUp(waiting.splice(0, BATCH))
}

/** The id stands in for somebody who has never signed in, and for a name that could not be fetched. */
async function lookUp(ids: string[]) {
  const found = await ask(api.GET('/users', { params: { query: { ids, limit: BATCH } } })).catch(() => null)
  for (const id of ids) names.set(id, found?.records.find((user) => user.userId === id)?.name ?? id)
}

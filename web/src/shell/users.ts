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
    if (waiting.push(id) === 1) queueMicrotask(() => void loadNames(waiting.splice(0)))
  }
  return names.get(id) ?? '…'
}

/** After this, `userName` has these names at once, for a text that is made only once. */
export async function loadNames(ids: string[]) {
  const left = [...new Set(ids)]
  for (const id of left) asked.add(id)
  while (left.length) await lookUp(left.splice(0, BATCH))
}

/** The id stands in for somebody who has never signed in, and for a name that could not be fetched. */
async function lookUp(ids: string[]) {
  const found = await ask(api.GET('/users', { params: { query: { ids, limit: BATCH } } })).catch(() => null)
  if (!found) for (const id of ids) asked.delete(id)
  for (const id of ids) names.set(id, found?.records.find((user) => user.userId === id)?.name ?? id)
}

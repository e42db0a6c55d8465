import type { Source } from '@/api/client'

/** Each source once, with single records of one party gathered into one. */
export function gathered(sources: (Source | null | undefined)[]): Source[] {
  const found = new Map<string, Source>()
  for (const source of sources) {
    if (!source) continue
    const key = JSON.stringify({ ...source, rows: Boolean(source.rows?.length) })
    found.set(key, { ...source, rows: [...(found.get(key)?.rows ?? []), ...(source.rows ?? [])] })
  }
  return [...found.values()]
}

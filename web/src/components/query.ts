import { computed, reactive } from 'vue'
import { type LocationQuery, useRoute, useRouter } from 'vue-router'

type Field = string | number | boolean | null | string[]

/** The address that is on its way. It is shared, as one click may change the filters of two parts of a page. */
let pending: LocationQuery | null = null

/**
 * Filters that live in the address, so that links, Back and a reload keep them. Each default gives its field's type.
 * Changing a filter returns to the first page.
 */
export function useQuery<T extends Record<string, Field>>(defaults: T) {
  const [route, router] = [useRoute(), useRouter()]
  const all: Record<string, Field> = { ...defaults, page: 1 }

  function read(name: string, before?: Field): Field {
    const usual = all[name]
    const given = [route.query[name] ?? []].flat().filter((value): value is string => Boolean(value))
    // An equal list stays the same list, or a change to any filter would count as a change to this one.
    if (Array.isArray(usual)) return JSON.stringify(given) === JSON.stringify(before) ? before! : given
    if (!given.length) return usual
    return typeof usual === 'number' ? Number(given[0]) || usual : typeof usual === 'boolean' ? true : given[0]
  }

  function write(name: string, value: Field) {
    const { page: _, [name]: __, ...query } = pending ?? route.query
    if (value && value !== all[name]) query[name] = Array.isArray(value) ? value : String(value)
    pending = query
    void router.replace({ query }).finally(() => (pending = null))
  }

  const fields = Object.keys(all).map((name) => [
    name,
    computed<Field>({ get: (before) => read(name, before), set: (v) => write(name, v) }),
  ])
  return reactive(Object.fromEntries(fields)) as T & { page: number }
}

export const PERIOD = { startDate: null as string | null, endDate: null as string | null }
export const OF_SUBJECTS = { ...PERIOD, subjects: [] as string[] }
export const OF_PAIRS = { ...OF_SUBJECTS, others: [] as string[] }

import type { LocationQueryRaw } from 'vue-router'
import type { Schemas, Source } from '@/api/client'
import { handlesIn } from '@/components/format'

type Link = Schemas['Link']
type Route = Schemas['Entry']['route']
export interface Destination {
  name: string
  query: LocationQueryRaw
}

/** The most handles that a page's filter takes. */
const MOST = 200
const PAGES: Partial<Record<Link['action'], Route>> = {
  openCallRecord: '/records',
  openHeatmap: '/heatmap',
  openGraph: '/graph',
  openMeetings: '/meetings',
}

const phones = (numbers: number[] = []) => numbers.map((no) => `[N${no}]`)
const period = ({ startDate, endDate }: Pick<Source, 'startDate' | 'endDate'>) => ({
  startDate: startDate ?? undefined,
  endDate: endDate ?? undefined,
})

function to(route: Route, subjects: string[], others: string[], more: LocationQueryRaw): Destination {
  const sides = route === '/graph' ? { parties: [...subjects, ...others].slice(0, MOST) } : { subjects, others }
  return { name: route.slice(1), query: { ...sides, ...more } }
}

/** Null where no page's filters can select these records, which then open as evidence. */
export function destinationOfLink({ action, params }: Link): Destination | null {
  const route = PAGES[action]
  const exact = params.rows.length || params.dates.length || params.months.length || params.weekdays.length
  if (!route || exact || params.owns.length > MOST || params.others.length > MOST) return null
  const narrower = route === '/records' && {
    hours: params.hours,
    kind: params.kind ?? undefined,
    direction: params.direction ?? undefined,
  }
  return to(route, phones(params.owns), phones(params.others), { ...period(params), ...narrower })
}

/** A step has only a route. It opens on the clue that it names or fits, else on what was analysed. */
export function destinationOfStep(
  step: Schemas['NextStep'],
  clues: Schemas['Clue'][],
  filters: Schemas['Filters-Output'],
  subjects: Schemas['Subject'][],
  kinds: Schemas['KindView'][],
): Destination {
  const { route } = step.entry!
  if (route === '/imports') return { name: 'imports', query: {} }
  if (route === '/signals')
    return { name: 'signals', query: { subjects: filters.subjects, others: filters.others, ...period(filters) } }
  const named = handlesIn(`${step.title} ${step.purpose}`).filter((handle) => handle[1] !== 'P')
  const sides = (clue: Schemas['Clue']) =>
    clue.pair
      .split('>')
      .map((side) => handlesIn(side.replace(/([A-Z]?)(\d+)/g, (_, type, no) => `[${type || 'N'}${no}]`)))
  const declared = (clue: Schemas['Clue']) => kinds.filter(({ kind }) => clue.kinds.includes(kind))
  const clue = named.length
    ? clues.find((clue) => named.every((handle) => sides(clue).flat().includes(handle)))
    : (clues.find((clue) => declared(clue).some(({ page }) => page === route)) ?? clues[0])
  const isSubject = (handle: string) => subjects.some((subject) => subject.handle === handle)
  let [owns, others = []] = clue
    ? sides(clue)
    : named.length
      ? [named.filter(isSubject), named.filter((handle) => !isSubject(handle))]
      : [filters.subjects, filters.others]
  // These are two numbers of one person, and not a pair in contact.
  if (clue && declared(clue).some(({ oneHolder }) => oneHolder)) [owns, others] = [[...owns, ...others], []]
  // Only subjects have cells on record.
  if (route === '/meetings') others = others.filter(isSubject)
  // A page's filters take people and one type of party. Accounts belong to people, and not to their phones.
  if (route === '/transfers') owns = [...owns, ...subjects.flatMap((s) => (owns.includes(s.handle) && s.person) || [])]
  const fitting = (side: string[]) =>
    [...new Set(side)].filter(
      (handle) => route === '/graph' || ['P', route === '/transfers' ? 'A' : 'N'].includes(handle[1]),
    )
  ;[owns, others] = [fitting(owns), fitting(others)]
  return to(route, owns.slice(0, MOST), others.slice(0, MOST), period(filters))
}

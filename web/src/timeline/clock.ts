import type { Schemas } from '@/api/client'

/** The server sends the case's wall clock. It is read as UTC, so that the browser's own zone moves nothing. */
export const instant = (text: string) => Date.parse(text.length > 10 ? `${text}Z` : text)
export const clock = (at: number) => new Date(at).toISOString().slice(0, 19)
export const dayOf = (at: number) => clock(at).slice(0, 10)

export const MINUTE = 60_000
export const DAY = 1440 * MINUTE
export const SHORTEST = 10 * MINUTE
export type Span = [number, number]
export const spanOf = ({ start, end }: Schemas['Stretch']): Span => [instant(start), instant(end)]

/** Moved and cut so that it lies inside `whole`. */
export function within([start, end]: Span, whole: Span): Span {
  const length = Math.min(Math.max(end - start, SHORTEST), whole[1] - whole[0])
  const from = Math.min(Math.max((start + end - length) / 2, whole[0]), whole[1] - length)
  return [from, from + length]
}

/** Whole days are named without a time. */
export function spanText([start, end]: Span) {
  const minute = (at: number) => clock(at).slice(0, 16).replace('T', ' ')
  const ends =
    (start % DAY || end % DAY) && end - start < 60 * DAY
      ? [minute(start), minute(end - start > MINUTE ? end : start)]
      : [dayOf(start), dayOf(Math.max(start, end - 1))]
  return [...new Set(ends)].join(' – ')
}

import type { Schemas } from '@/api/client'
import { t } from '@/i18n'

/** By a handle's letter. `personal` is a person or what a person can hold, and `records` has calls to list. */
export const PARTY_TYPES = {
  P: { kind: 'person', personal: true, records: true },
  N: { kind: 'phone', personal: true, records: true },
  A: { kind: 'account', personal: true, records: false },
  H: { kind: 'handset', personal: true, records: false },
  L: { kind: 'place', personal: false, records: false },
} as const
export type Kind = (typeof PARTY_TYPES)[keyof typeof PARTY_TYPES]['kind']

export const LETTERS = Object.keys(PARTY_TYPES).join('')
export const PERSONAL = Object.entries(PARTY_TYPES)
  .flatMap(([letter, { personal }]) => (personal ? letter : []))
  .join('')
/** The source of a regular expression. */
export const HANDLE = String.raw`\[[${LETTERS}]\d{1,9}\]`

export const typeOf = (handle: string) => PARTY_TYPES[handle[1] as keyof typeof PARTY_TYPES]
export const typeName = ({ handle, number, organisation }: Schemas['Party']) =>
  t(`parties.type.${organisation && number === null ? 'organisation' : typeOf(handle).kind}`)

import type { Schemas } from '@/api/client'

/** A copy of the fields that a save may change. */
export const editable = ({ id, code, builtin, ...fields }: Schemas['Agent']) => structuredClone(fields)
export type Draft = ReturnType<typeof editable>

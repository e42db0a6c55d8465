import type { Schemas } from '@/api/client'
import { edits } from '@/api/edits'

/** A copy of the fields that a save may change. */
export const editable = ({ id, code, builtin, ...fields }: Schemas['Agent']) => structuredClone(fields)
export type Draft = ReturnType<typeof editable>

/** With a choice of tools goes `allTools` as the page showed it, or the server would infer it from the choice. */
export function agentEdits(stored: Draft, draft: Draft): Schemas['AgentChange'] {
  const body = edits(stored, draft)
  const choosesTools = body.toolGroups ?? body.packIds ?? body.toolNames
  return choosesTools ? { ...edits(stored, draft, 'allTools'), allTools: draft.allTools } : body
}

import { api, ask } from '@/api/client'
import { me } from '@/shell/state'
import { loadNames, userName } from '@/shell/users'
import { agentName, isAdmin, optionsOf, readAgents } from '../lists'

export const EFFECTS = ['ALLOW', 'APPROVAL', 'DENY'] as const
export const RUNGS = ['agent_exact', 'agent_pattern', 'global_exact', 'global_pattern', 'default'] as const
export const TONES = { ALLOW: 'DONE', APPROVAL: 'medium', DENY: 'high' }

/** The agents that the user may ask about: for an administrator, everybody's. */
export async function readSubjects() {
  if (!isAdmin.value) return optionsOf(await readAgents(), agentName)
  const agents = await ask(api.GET('/api/ai/v1/policy-subjects'))
  await loadNames(agents.flatMap(({ ownerId }) => ownerId ?? []))
  return agents.map(({ ownerId, ...agent }) => ({
    value: agent.id,
    label: agentName(agent) + (ownerId && ownerId !== me.value?.userId ? ` · ${userName(ownerId)}` : ''),
  }))
}

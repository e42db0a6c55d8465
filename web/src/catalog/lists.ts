import { computed } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { t, tOr } from '@/i18n'
import { toolName } from '@/shell/declared'
import { me } from '@/shell/state'

export type Option = { value: string; label: string }
type Named = { id: string; name: string }

export const GROUPS = ['call', 'trans', 'track', 'graph', 'person', 'file'] as const
/** The tools that change a case, which "all tools" leaves out. */
export const WRITE = 'write'
export const INSIGHT_AGENT = '2'
/** Decides what is offered. The server decides what is allowed. */
export const isAdmin = computed(() => Boolean(me.value?.admin))

export const readTools = () => ask(api.GET('/api/ai/v1/tools'))
export const readPacks = () => ask(api.GET('/api/ai/v1/packs'))
export const readAgents = () => ask(api.GET('/api/ai/v1/agents'))
export const readCards = () => ask(api.GET('/api/ai/v1/model-cards'))
export const readServers = () => ask(api.GET('/api/ai/v1/mcp-servers'))
export const readSkills = () => ask(api.GET('/api/ai/v1/skills'))
export const readBases = () => ask(api.GET('/api/ai/v1/knowledge-bases'))
export const readAssembly = (id: string) =>
  ask(api.GET('/api/ai/v1/agents/{agent_id}/assembly', { params: { path: { agent_id: id } } }))

// Built-in rows have fixed ids, and their names are stored in Chinese alone.
export const packName = ({ id, name }: Named) => tOr(`packs.builtin.${id}`, name)
export const agentName = ({ id, name }: Named) => (id === INSIGHT_AGENT ? t('agents.insight') : name)
export const agentPurpose = ({ id, description }: Schemas['Agent']) => description || tOr(`agents.purpose.${id}`, '')
export { toolName }
export const groupName = (group: string) => tOr(`tools.groups.${group}`, group)

export const awaitsReview = ({ status }: Schemas['McpTool']) => status === 'NEW' || status === 'CHANGED'

export const optionsOf = (rows: Named[] = [], name = (row: Named) => row.name): Option[] =>
  rows.map((row) => ({ value: row.id, label: name(row) }))
export const toolOptions = (codes: string[]): Option[] =>
  codes.map((code) => ({ value: code, label: toolName(code) === code ? code : `${toolName(code)} · ${code}` }))

/** The tools that can be chosen, leaving out the given groups. */
export const readToolOptions = async (...without: string[]) =>
  toolOptions(
    (await readTools()).filter((tool) => tool.implemented && !without.includes(tool.group)).map(({ code }) => code),
  )

/** In a fixed order of groups, and in the stored order within each. */
export const byGroup = <T extends { group: string }>(tools: T[]) =>
  [...GROUPS, WRITE, 'mcp', 'base']
    .map((group) => ({ group, tools: tools.filter((tool) => tool.group === group) }))
    .filter(({ tools }) => tools.length)

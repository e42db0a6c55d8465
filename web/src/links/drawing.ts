import { Store } from 'lucide-vue-next'
import type { Schemas } from '@/api/client'
import { count, shortName } from '@/components/format'
import { type Edge, iconOf, type Node, roughly } from '@/components/network'
import { t } from '@/i18n'
import { declared, linkName } from '@/shell/declared'
import { PALETTE } from '@/theme'

type Chart = Schemas['LinkChart']
export type HandLink = Schemas['HandLink']
export interface Line extends Edge {
  found?: Schemas['ChartEdge']
  byHand?: HandLink
}

export const BY_HAND = PALETTE[5]
export const CHANGES = { first: PALETTE[0], second: PALETTE[1], both: PALETTE[4] }
// Most lines are of the first means, which gets the quietest colour.
const LINES = [PALETTE[4], PALETTE[3], PALETTE[1], PALETTE[2]]
export const colourOf = (via: string) =>
  LINES[declared.value!.links.findIndex(({ value }) => value === via) % LINES.length]
export const isRelation = (edge: Schemas['ChartEdge']) => edge.via === 'relations'

export const nodesOf = ({ nodes, parties }: Chart): Node[] =>
  nodes.map(({ id, subject, merchants }) =>
    merchants
      ? { id, label: t('graph.merchants', { n: merchants }), icon: Store, look: 'quiet' }
      : { id, label: shortName(parties[id]), icon: iconOf(parties[id]), look: subject ? 'main' : undefined },
  )

export function linesOf(chart: Chart, byHand: HandLink[]): Line[] {
  const sizeOf = (edge: Schemas['ChartEdge']) =>
    isRelation(edge) ? 0 : Math.max(...edge.figures.map((figure) => Number(figure?.value ?? 0)))
  const largest: Record<string, number> = {}
  for (const edge of chart.edges) largest[edge.via] = Math.max(largest[edge.via] ?? 20, sizeOf(edge))

  const lines = chart.edges.map((found): Line => {
    const { source, target, via, money, figures } = found
    const line = { id: [source, target, via, money].join(), source, target, found, colour: colourOf(via) }
    if (isRelation(found)) return { ...line, label: figures[0]!.value, weight: 0.25 }
    const n = figures.map((figure) => (money ? roughly : count)(Number(figure?.value ?? 0))).join(' → ')
    if (figures.length > 1) line.colour = CHANGES[!figures[1] ? 'first' : !figures[0] ? 'second' : 'both']
    const label = money ? n : t('graph.counted', { via: linkName(via), n })
    return { ...line, label, arrow: money, weight: Math.sqrt(sizeOf(found) / largest[via]) }
  })
  const drawn = new Set(chart.nodes.map(({ id }) => id))
  byHand.forEach((link, at) => {
    const [source, target] = [chart.holders[link.source], chart.holders[link.target]]
    const look = { colour: BY_HAND, dashed: true, weight: 0.3 }
    if (drawn.has(source) && drawn.has(target) && source !== target)
      lines.push({ ...link, ...look, id: `hand${at}`, source, target, byHand: link })
  })
  return lines
}

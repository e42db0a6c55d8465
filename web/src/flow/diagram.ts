import { Banknote, CircleStop } from 'lucide-vue-next'
import type { Schemas, Source } from '@/api/client'
import { formatted, type Row, shortName } from '@/components/format'
import { type Edge, iconOf, type Node, type Positions } from '@/components/network'
import { t } from '@/i18n'
import { PALETTE } from '@/theme'

export const COLOURS = { start: PALETTE[5], linked: PALETTE[1], stop: PALETTE[4] }
const [COLUMN, LINE] = [220, 95]
const money = (amount: Row['cells'][string]) => formatted(amount, 'money').replace(/\.00$/, '')
const wrapped = (text: string) => text.replace(/(.{1,20})(?: |$)/g, '$1\n').trim()

/** A trace's rows from left to right. The transfer of step `n` runs from column `n` to the next. */
export function diagram({ rows, parties }: Schemas['TableView']) {
  const nodes = new Map<string, Node & { column: number }>()
  const edges: (Edge & { records: Source | null; row: Row })[] = []
  const partyOf: Record<string, string> = {}
  const whole = Number(rows.find(({ cells }) => cells.step === 0)?.cells.traced)

  // One holder's accounts are one node, as money can leave by another card than it came by.
  function node(column: number, handle: unknown) {
    const party = parties[String(handle)]
    const id = `${column} ${party?.person ?? party?.handle ?? ''}`
    if (party) partyOf[id] = party.person ?? party.handle
    const look = column === 0 || column === 1 ? 'main' : undefined
    const shown = party
      ? { label: shortName(party), icon: iconOf({ ...party, handle: partyOf[id] }), look }
      : { label: t('flow.nobody'), icon: Banknote, look: 'quiet' }
    nodes.set(id, { ...(shown as Node), id, column, above: true })
    return id
  }
  function edge(row: Row, source: string, target: string, lines: unknown[], colour: string) {
    const [label, weight] = [lines.filter(Boolean).join('\n'), Math.sqrt(Math.min(1, Number(row.cells.traced) / whole))]
    const look = { colour, arrow: true, dashed: colour === COLOURS.stop }
    edges.push({ ...look, id: `row${edges.length}`, source, target, label, weight, records: row.source, row })
  }

  for (const row of rows.filter(({ cells }) => !cells.end)) {
    const { payer, payee, traced, amount, time } = row.cells
    const step = Number(row.cells.step)
    const part = Number(traced) !== Number(amount) && t('flow.of', { amount: money(amount) })
    const lines = [money(traced), part, String(time).slice(0, 10)]
    edge(row, node(step, payer), node(step + 1, payee), lines, step ? COLOURS.linked : COLOURS.start)
  }
  rows
    .filter(({ cells }) => cells.end)
    .forEach((row, at) => {
      const step = Number(row.cells.step)
      const [forward, id] = [step > 0, `stop${at}`]
      // A stop hangs from the transfer whose rest it is, even where that one names nobody.
      const before = edges.find(
        (one) =>
          one.row.cells.step === step - Math.sign(step) &&
          !one.dashed &&
          JSON.stringify(one.records) === JSON.stringify(row.source),
      )
      const last = forward
        ? (before?.target ?? node(step, row.cells.payer))
        : (before?.source ?? node(step + 1, row.cells.payee))
      nodes.set(id, {
        id,
        label: wrapped(String(row.cells.end)),
        icon: CircleStop,
        look: 'quiet',
        column: forward ? step + 1 : step,
      })
      edge(row, forward ? last : id, forward ? id : last, [money(row.cells.traced)], COLOURS.stop)
    })
  return { nodes: [...nodes.values()], edges, partyOf, positions: positionsOf([...nodes.values()], edges) }
}

/** Outwards from the traced transfer, each column in the order of its neighbours, so that few arrows cross. */
function positionsOf(nodes: (Node & { column: number })[], edges: Edge[]) {
  const positions: Positions = {}
  const columns = [...new Set(nodes.map(({ column }) => column))].sort((a, b) => Math.abs(a - 0.5) - Math.abs(b - 0.5))
  const beside = ({ id }: Node) =>
    edges.map(({ source, target }) => positions[source === id ? target : target === id ? source : '']).find(Boolean)
      ?.y ?? 0
  for (const column of columns) {
    const its = nodes.filter((node) => node.column === column).map((node) => ({ id: node.id, y: beside(node) }))
    // The first way runs straight, and the others branch off below it.
    let free = 0
    for (const { id, y } of its.sort((a, b) => a.y - b.y)) {
      positions[id] = { x: column * COLUMN, y: Math.max(y, free) }
      free = positions[id].y + LINE
    }
  }
  return positions
}

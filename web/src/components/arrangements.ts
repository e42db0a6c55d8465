import cytoscape, { type Core, type LayoutOptions, type NodeSingular } from 'cytoscape'
import fcose from 'cytoscape-fcose'
import type { Positions } from './network'

cytoscape.use(fcose)

const LAYOUTS = {
  organic: {
    name: 'fcose',
    quality: 'proof',
    idealEdgeLength: 130,
    nodeRepulsion: 30_000,
    edgeElasticity: 0.1,
    nodeSeparation: 140,
    packComponents: false,
  },
  circle: {
    name: 'concentric',
    minNodeSpacing: 40,
    levelWidth: () => 1,
    concentric: (node: NodeSingular) => Number(node.data('look') === 'main'),
  },
  tree: { name: 'breadthfirst', spacingFactor: 1.1 },
}
export type Arrangement = keyof typeof LAYOUTS
const [TRIES, TRYING_MS, CLEARANCE] = [12, 600, 34]

export const positionsIn = (chart: Core): Positions =>
  Object.fromEntries(chart.nodes().map((node) => [node.id(), { ...node.position() }]))

function run(chart: Core, how: Arrangement, more = {}) {
  const common = { animate: false, fit: false, nodeDimensionsIncludeLabels: true }
  chart.layout({ ...LAYOUTS[how], ...common, ...more } as LayoutOptions).run()
}

/** A screen is wider than it is high. */
function widen(chart: Core) {
  const { w, h } = chart.nodes().boundingBox()
  const wanted = chart.width() / chart.height() / (Math.max(w, h) / Math.min(w, h))
  const stretch = Math.min(1.9, Math.max(1, wanted || 1))
  chart.nodes().positions((node) => {
    const { x, y } = node.position()
    return h > w ? { x: y * stretch, y: x } : { x: x * stretch, y }
  })
}

/** How often a node lies on a line that is not its own, where it would seem to be one of its ends. */
function confusions(chart: Core) {
  const places = chart.nodes().map((node) => node.position())
  const each = chart.edges().map((edge) => {
    const [a, b] = [edge.source().position(), edge.target().position()]
    const [dx, dy] = [b.x - a.x, b.y - a.y]
    const length = Math.hypot(dx, dy)
    return places.filter(({ x, y }) => {
      const along = ((x - a.x) * dx + (y - a.y) * dy) / length
      return along > 1 && along < length - 1 && Math.abs((x - a.x) * dy - (y - a.y) * dx) / length < CLEARANCE
    }).length
  })
  return each.reduce((sum, n) => sum + n, 0)
}

/** The organic layout starts at random, so the clearest of a few is kept. Nodes with a `fixed` position stay there. */
export function layOut(chart: Core, how: Arrangement, fixed: Positions = {}) {
  if (how !== 'organic') return run(chart, how)
  const fixedNodeConstraint = Object.entries(fixed).map(([nodeId, position]) => ({ nodeId, position }))
  const deadline = performance.now() + TRYING_MS
  let best = { faults: Infinity, positions: fixed }
  for (let n = 0; n < TRIES && best.faults && (!n || performance.now() < deadline); n++) {
    run(chart, how, fixedNodeConstraint.length ? { fixedNodeConstraint } : {})
    if (!fixedNodeConstraint.length) widen(chart)
    const faults = confusions(chart)
    if (faults < best.faults) best = { faults, positions: { ...positionsIn(chart), ...fixed } }
  }
  chart.nodes().positions((node) => best.positions[node.id()])
}

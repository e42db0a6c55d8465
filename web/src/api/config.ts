export interface Config {
  /** An empty URL is the site's own origin. */
  urls: Record<'records' | 'sessions' | 'stream' | 'catalog', string>
  oidc: { issuer: string; clientId: string; scope: string } | null
  /** The address of the map's tiles, with {z}, {x} and {y}. Without it, the map has no background. */
  tiles?: string | null
}

export let config: Config

export async function loadConfig() {
  const response = await fetch('/config.json')
  if (!response.ok) throw new Error(`config.json: ${response.status}`)
  config = await response.json()
}

/** The same rule as `function_for` in the local gateway. */
export function urlFor(target: string): string {
  const [path] = target.split('?')
  if (/^\/(insight|chat)\//.test(path)) return config.urls[path.endsWith('/stream') ? 'stream' : 'sessions'] + target
  return config.urls[path.startsWith('/api/') ? 'catalog' : 'records'] + target
}

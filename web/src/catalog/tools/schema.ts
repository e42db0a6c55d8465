import type { Schemas } from '@/api/client'

type Property = { type?: string | string[]; description?: string; enum?: unknown[]; items?: { type?: string } }
export type Tool = Schemas['CatalogTool']

const BLANKS: Record<string, unknown> = { array: [], object: {}, integer: 0, number: 0, boolean: false }

/** A property may also be `true` or `false`, which has nothing to describe. */
export function argumentsOf(schema: Tool['inputSchema']) {
  const required = (schema.required ?? []) as string[]
  return Object.entries((schema.properties ?? {}) as Record<string, Property>)
    .filter(([, property]) => typeof property === 'object')
    .map(([name, { type, items, description = '', enum: values }]) => ({
      name,
      description,
      required: required.includes(name),
      kind: values?.join(' | ') ?? (items?.type ? `${items.type}[]` : [type ?? []].flat().join(' | ')),
      blank: values?.[0] ?? BLANKS[String(type)] ?? '',
    }))
}

export function reworded(schema: Tool['inputSchema'], wording: { name: string; description: string }[]) {
  const properties = { ...(schema.properties as Record<string, Property>) }
  for (const { name, description } of wording) properties[name] = { ...properties[name], description }
  return { ...schema, properties }
}

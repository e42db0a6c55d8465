/** The fields of `draft` that differ from `stored`. One that is undefined is not being edited. */
export const differences = <D extends object>(stored: object, draft: D) =>
  Object.fromEntries(
    Object.entries(draft).filter(
      ([name, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(Reflect.get(stored, name)),
    ),
  ) as Partial<D>

/**
 * The body that saves a form: only what was edited, with the values that the page had read. The server refuses it if
 * one of those has changed since. `reliesOn` names further fields without which the edit would mean something else.
 */
export function edits<S extends object, D extends object>(stored: S, draft: D, ...reliesOn: (keyof S)[]) {
  const edited = differences(stored, draft)
  const expected = Object.entries(stored).filter(([name]) => name in edited || reliesOn.includes(name as keyof S))
  return { ...edited, expected: Object.fromEntries(expected) }
}

// Questions about JSON data. It imports nothing, so that a client can bundle it without zod or the core.

/** Names come from users, so `constructor` must find nothing. */
export function own<Item>(record: Readonly<Record<string, Item>> | undefined, key: string): Item | undefined {
  return Object.hasOwn(record ?? {}, key) ? record?.[key] : undefined
}

type Fields = Readonly<Record<string, unknown>>

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** An array, typed or not. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value)
}

export function isEmpty(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0)
}

export function same(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b
  const keys = Object.keys(a)
  return (
    Array.isArray(a) === Array.isArray(b) &&
    keys.length === Object.keys(b).length &&
    keys.every(key => same(own(a as Fields, key), own(b as Fields, key)))
  )
}

export function deeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levels === 0 || Object.values(value).some(item => deeperThan(levels - 1, item))
}

/** Text as it is, and any other value as JSON. */
export function valueText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}

// Cutting and ordering what goes into a request or a reply.

/** In the order in which `fields` has them. */
export function only(fields: object, keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => keys.includes(key)))
}

export function without(fields: object, keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)))
}

/** The highest first. Of equals, the order stays. */
export function byRank<Item>(items: readonly Item[], rankOf: (item: Item) => number): Item[] {
  const ranked = items.map(item => ({ item, rank: rankOf(item) }))
  return ranked.sort((a, b) => b.rank - a.rank).map(({ item }) => item)
}

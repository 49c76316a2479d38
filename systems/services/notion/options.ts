// The options of a select, a multi-select or a status.

export interface Option {
  readonly id: string
  readonly name: string
  readonly color: string
  readonly description: string | null
}

interface Wanted {
  readonly id?: string
  readonly name?: string
}

type Places = ReadonlyMap<string | undefined, number>

/** A list of options is replaced whole, so its index is right for as long as it lives. */
const indexes = new WeakMap<readonly Option[], { readonly ids: Places; readonly names: Places }>()

/** By its id, or else by its name in any case. It is -1 for one that is not among them. */
export function placeAmong(options: readonly Option[], { id, name }: Wanted): number {
  const index = indexes.get(options) ?? {
    ids: new Map(options.map(({ id }, at) => [id, at])),
    names: new Map(options.map(({ name }, at) => [name.toLowerCase(), at])),
  }
  indexes.set(options, index)
  return index.ids.get(id) ?? index.names.get(name?.toLowerCase()) ?? -1
}

export function matching(options: readonly Option[], wanted: Wanted): Option | undefined {
  return options[placeAmong(options, wanted)]
}

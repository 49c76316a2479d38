import { InputError } from '../errors.ts'
import { SortedList, type Span } from './sorted-list.ts'

type KeyPart = string | number | boolean | null | undefined
/** A list compares part by part. Missing values come first, then booleans, numbers and text (by code unit). */
export type IndexKey = KeyPart | readonly KeyPart[]

/** Each bound is inclusive, and may give only the first parts of a key. */
export interface IndexRange {
  readonly equals?: IndexKey
  readonly from?: IndexKey
  readonly to?: IndexKey
  readonly reverse?: boolean
  readonly limit?: number
}

interface Entry {
  readonly key: readonly KeyPart[]
  readonly id: number
}

const TYPE_ORDER = ['boolean', 'number', 'string']

function partsOf(key: IndexKey): readonly KeyPart[] {
  return typeof key === 'object' && key !== null ? key : [key]
}

/** Refuses a key that has no place in the order, and so would make a lookup depend on history. */
export function checkKey(key: IndexKey, component: string, index: string): void {
  for (const part of Array.isArray(key) ? key : [key]) {
    if (part === null || part === undefined || (TYPE_ORDER.includes(typeof part) && !Number.isNaN(part))) continue
    throw new InputError(
      `index ${index} of ${component} gave the key ${String(part)}; expected text, numbers, booleans or null`,
    )
  }
}

/** Compares only as many parts as `bound` has. */
function compareToBound(key: readonly KeyPart[], bound: readonly KeyPart[]): number {
  for (let index = 0; index < bound.length; index++) {
    const a = key[index] ?? null
    const b = bound[index] ?? null
    if (a === b) continue
    if (a === null || b === null || typeof a !== typeof b)
      return TYPE_ORDER.indexOf(typeof a) - TYPE_ORDER.indexOf(typeof b)
    return a < b ? -1 : 1
  }
  return 0
}

function compareEntries(a: Entry, b: Entry): number {
  return (a.key.length > b.key.length ? -compareToBound(b.key, a.key) : compareToBound(a.key, b.key)) || a.id - b.id
}

function spanOf({ equals, from = equals, to = equals }: IndexRange): Span<Entry> {
  const low = from === undefined ? [] : partsOf(from)
  const high = to === undefined ? [] : partsOf(to)
  return { reached: ({ key }) => compareToBound(key, low) >= 0, passed: ({ key }) => compareToBound(key, high) > 0 }
}

/** Entities in the order of their documents' keys, and of their ids where keys are equal. */
export class OrderedIndex {
  readonly #entries = new SortedList(compareEntries)
  readonly #keyOf: (document: never) => IndexKey

  constructor(keyOf: (document: never) => IndexKey) {
    this.#keyOf = keyOf
  }

  add(id: number, document: unknown): void {
    this.#entries.add({ key: partsOf(this.#keyOf(document as never)), id })
  }

  delete(id: number, document: unknown): void {
    this.#entries.delete({ key: partsOf(this.#keyOf(document as never)), id })
  }

  lookup(range: IndexRange): number[] {
    return this.#entries.range(spanOf(range), range.reverse, range.limit).map(entry => entry.id)
  }

  count(range: IndexRange): number {
    return Math.min(this.#entries.count(spanOf(range)), range.limit ?? Infinity)
  }
}

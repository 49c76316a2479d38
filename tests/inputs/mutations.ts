// Seeded changes to valid samples: of characters and words, of bytes, or of one part of some data.

import fc from 'fast-check'

// biome-ignore format: a row for each kind
const WORDS = [
  '', ' ', '\n', '\r', '\t', '\0', '\uFEFF', '\uD800', 'é', 'İ', '😀', '\u00A0',
  ...'"\'\\()[]{}<>,:;=-*&!#%$@|/.?+~`', '..', '```', '<<: ', '&a ', '*a', '<!--', '&#0;', '%zz', '=?utf-8?B?',
  '0', '-1', '0.5', '-0', '366', '65536', '4294967296', '9007199254740993', '1e308', '1e999', '1e-320', 'NaN',
  '__proto__', 'constructor', 'toString', 'length', 'null', 'true', ' OR ', ' and ', ' not ', '0000-00-00', '9999-12-31',
]
// biome-ignore format: a row for each kind
const VALUES = [
  null, true, false, 0, -1, 0.5, 3, 2 ** 31, 2 ** 53, 1e308, -1e308,
  '', ' ', 'x', '$', '$x.y', '#/', '{', 'é😀', 'constructor', '__proto__', 'toString', 'x'.repeat(300),
  [], [null], [[]], [{}], [''], {}, { constructor: 1 }, { toString: 1 }, { '': null }, { $ref: '#' },
]
const TOKEN = /[\w.]+|[\s\S]/g

/** Large, and taken modulo a length. fast-check would otherwise favour the two ends. */
const place = fc.noBias(fc.nat(1_000_003))
const edit = fc.tuple(place, place, place)
/** A parser stops at the first fault, so one change reaches furthest. */
const edits = fc.oneof(fc.tuple(edit), fc.array(edit, { minLength: 1, maxLength: 3 }))
const pick = <Item>(items: readonly Item[], at: number): Item => items[at % items.length]

function editedText(text: string, [kind, at, other]: number[]): string {
  const byLine = kind % 10 >= 8
  const parts: string[] = text.match(byLine ? /.*\n|.+/g : TOKEN) ?? ['']
  const index = at % parts.length
  const [part, word, another] = [parts[index], pick(WORDS, other), pick(parts, other)]
  if (kind % 37 === 0) return parts.slice(0, index).join('')
  const run = (other % 2 ? part : word).repeat(pick([2, 40, 400, 6000], at))
  parts[index] = pick([word, word, part + word, '', another, another, part + another, run, '', another + part], kind)
  return parts.join('')
}

export function textsNear(...samples: string[]): fc.Arbitrary<string> {
  return fc.tuple(place, edits).map(([which, list]) => list.reduce(editedText, pick(samples, which)))
}

export function bytesNear(...samples: Uint8Array[]): fc.Arbitrary<Uint8Array> {
  const edited = (bytes: Uint8Array, [kind, at, value]: number[]): Uint8Array => {
    const index = at % (bytes.length + 1)
    const [before, after] = [bytes.subarray(0, index), bytes.subarray(index + 1)]
    const middle = pick([[value], [value], [bytes[index] ^ (1 << (value % 8))], [], [value, 255, 255, 255, 255]], kind)
    return Buffer.concat(kind % 11 === 0 ? [before] : [before, Uint8Array.from(middle), after])
  }
  return fc.tuple(place, edits).map(([which, list]) => list.reduce(edited, pick(samples, which)))
}

type Slot = [owner: Record<string, unknown>, key: string]

/** Of a long list only the first few, so that a layer's tiles do not draw every change. */
function slotsIn(value: unknown): Slot[] {
  if (typeof value !== 'object' || value === null) return []
  const keys = Object.keys(value).slice(0, Array.isArray(value) ? 6 : undefined)
  return keys.flatMap(key => [[value, key] as Slot, ...slotsIn(value[key as never])])
}

const copyOf = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value))

function editData(data: unknown, [kind, at, other]: number[]): void {
  const slots = slotsIn(data)
  if (slots.length === 0) return
  const [[owner, key], [otherOwner, otherKey]] = [pick(slots, at), pick(slots, other)]
  const value = owner[key]
  if (kind % 8 < 3) owner[key] = copyOf(pick(VALUES, other))
  else if (kind % 8 === 3) owner[key] = copyOf(otherOwner[otherKey])
  else if (kind % 8 > 5)
    owner[key] = typeof value === 'string' ? editedText(value, [kind >> 3, other, at]) : [value, copyOf(value)]
  else if (Array.isArray(owner)) owner.splice(Number(key), 1, ...(kind % 8 === 4 ? [] : [value, copyOf(value)]))
  else {
    delete owner[key]
    if (kind % 8 === 5) owner[pick([otherKey, otherKey, 'constructor', 'toString', 'a b', ''], kind >> 3)] = value
  }
}

export function dataNear(...samples: object[]): fc.Arbitrary<object> {
  return fc.tuple(place, edits).map(([which, list]) => {
    const data = copyOf(pick(samples, which))
    for (const change of list) editData(data, change)
    return data
  })
}

// Anyone can work out a checksum, so a snapshot's state is checked before any store trusts its sizes and ids.
// Whether its values make sense is for the world's systems to find, as it is for those of an input.

import * as z from 'zod/mini'
import { idsOf, wordsFor } from './ecs/members.ts'
import { InputError } from './errors.ts'
import { ARRAY_TYPES, fromBytes, type NumberType } from './kernel/arrays.ts'
import type { SavedState } from './saved-state.ts'
import { validate } from './validation.ts'

const DAMAGED = 'the snapshot is damaged'

const Count = z.int().check(z.gte(0))
const Type = z.enum(Object.keys(ARRAY_TYPES))
const Shape = z.union([
  z.object({ kind: z.enum(['numeric']), fields: z.record(z.string(), Type) }),
  z.object({ kind: z.enum(['arena']), type: Type }),
  z.object({ kind: z.enum(['document', 'relation']) }),
])
const named = (value: z.ZodMiniType): z.ZodMiniType => z.array(z.tuple([z.string(), value]))

const Parts = z.object({
  tick: Count,
  entities: z.object({}),
  grid: z.nullable(z.object({ width: Count, height: Count, revision: Count })),
  components: named(z.object({ version: z.number(), shape: Shape })),
  resources: named(z.object({ version: z.number(), value: z.union([z.object({}), z.array(z.unknown())]) })),
  layers: named(z.object({ type: Type })),
  streams: named(Count),
  counters: named(Count),
  params: named(z.unknown()),
})

function demand(holds: boolean, part: string): asserts holds {
  if (!holds) throw new InputError(`${DAMAGED}: ${JSON.stringify(part)} does not fit the rest`)
}

/** Without `count`, any whole number of values will do. It copies nothing, so a large column costs no more than a small. */
function sized(type: NumberType, bytes: unknown, part: string, count?: number): Uint8Array {
  demand(ArrayBuffer.isView(bytes), part)
  const found = bytes.byteLength / ARRAY_TYPES[type].BYTES_PER_ELEMENT
  demand(found === (count ?? Math.floor(found)), part)
  return bytes as Uint8Array
}

function wordsIn(bytes: unknown, part: string, count?: number): Int32Array {
  return fromBytes('i32', sized('i32', bytes, part, count))
}

/** A byte for each id, which is 1 if it is in use. */
function livingIn({ entities }: SavedState): Uint8Array {
  const alive = new Uint8Array(sized('u32', entities.generations, 'entities').length / 4 + 1).fill(1, 1)
  for (const id of wordsIn(entities.free, 'entities')) demand(alive[id]-- === 1, 'entities')
  return alive
}

function checkComponents({ components }: SavedState, alive: Uint8Array): void {
  demand(new Map(components).size === components.length, 'components')
  for (const [name, { shape, members, values }] of components) {
    const living = (ids: Int32Array): number => {
      for (let index = 0; index < ids.length; index++) demand(alive[ids[index]] === 1, name)
      return ids.length
    }
    const count = living(idsOf(wordsIn(members, name, wordsFor(alive.length - 1))))
    const saved = Object(values)
    if (shape.kind === 'numeric') {
      for (const field in shape.fields) sized(shape.fields[field], saved[field], name, count)
    } else if (shape.kind === 'arena') {
      const total = wordsIn(saved.lengths, name, count).reduce((sum, length) => sum + (length >>> 0), 0)
      sized(shape.type, saved.values, name, total)
    } else if (shape.kind === 'relation') {
      living(wordsIn(saved.targets, name, living(wordsIn(saved.subjects, name))))
    } else demand(Array.isArray(saved) && saved.length === count, name)
  }
}

/** `space` is the header's, which the world's own must match. */
export function checkedState(given: unknown, space: string): SavedState {
  validate(Parts, given, DAMAGED)
  const state = given as SavedState
  const { grid } = state
  demand(grid ? space.startsWith(`a ${grid.width}x${grid.height} `) : !/^a \d/.test(space), 'grid')
  const cells = grid ? grid.width * grid.height : 0
  if (grid) for (const bytes of [grid.flags, grid.extraCosts ?? grid.flags]) sized('u8', bytes, 'grid', cells)
  for (const [name, { type, values }] of state.layers) sized(type, values, name, cells)
  checkComponents(state, livingIn(state))
  return state
}

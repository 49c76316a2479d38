import { InputError, type Transaction, type World } from 'tickworld'
import { kernel, STRONGEST } from '../../assembly/generated/fields.ts'
import type { Spot } from '../spatial/spot.ts'
import { type Field, valuesOf } from './field.ts'
import { isList, locate, locateOne, sitesOf } from './sites.ts'

type Amounts = number | ArrayLike<number>

const isAmount = (amount: unknown): amount is number => typeof amount === 'number' && Math.abs(amount) <= STRONGEST

const badAmount = (subject: string, amount: unknown): InputError =>
  new InputError(`${subject} is ${amount}; expected a number from -1e30 to 1e30`)

function depositAt(world: Transaction, field: Field, site: Spot, amount: Amounts): void {
  const values = valuesOf(world, field)
  if (!isAmount(amount)) throw badAmount(`a deposit of ${field.name}`, typeof amount === 'object' ? 'a list' : amount)
  const { x, y } = locateOne(world, site)
  // Rounded first, as the kernel's amounts are, so that one call for a list equals a call for each.
  const sum = values[world.grid.cell(x, y)] + Math.fround(amount)
  world.setLayer(field, x, y, Math.min(Math.max(sum, -STRONGEST), STRONGEST))
}

function depositUnder(world: Transaction, field: Field, ids: ArrayLike<number>, amount: Amounts): void {
  const values = valuesOf(world, field)
  locate(world, ids)
  const { job, amounts } = sitesOf(world)
  if (typeof amount !== 'object' || amount === null) {
    if (!isAmount(amount)) throw badAmount(`a deposit of ${field.name}`, amount)
    amounts.fill(amount, 0, ids.length)
  } else {
    // A list in the order of `ids` is an easy mistake, and would give each entity another's amount.
    if (!(amount.length > world.capacity))
      throw new InputError(`the amounts of ${field.name} must be a column, indexed by id, as from world.columns`)
    for (let index = 0; index < ids.length; index++) {
      const own = amount[ids[index]]
      if (!isAmount(own)) throw badAmount(`entity ${ids[index]}'s deposit of ${field.name}`, own)
      amounts[index] = own
    }
  }
  world.memory.load(kernel).deposit(job.set({ field: values }), ids.length)
}

/** Adds to the cell at a point or under an entity. A negative amount takes away. A transaction can undo it. */
export function deposit(world: Transaction, field: Field, at: Spot, amount: number): void
/** Adds to the cell under each entity: one amount for all, or its own from a column. No transaction can undo it. */
export function deposit(world: World, field: Field, ids: ArrayLike<number>, amount: Amounts): void
export function deposit(world: Transaction, field: Field, at: Spot | ArrayLike<number>, amount: Amounts): void {
  if (isList(at)) depositUnder(world, field, at, amount)
  else depositAt(world, field, at, amount)
}

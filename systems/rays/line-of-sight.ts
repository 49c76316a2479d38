import { derived, InputError, type WorldView } from 'tickworld'
import { NOTHING } from '../../assembly/generated/rays.ts'
import { offsets } from '../spatial/offsets.ts'
import { pointOf, type Spot } from '../spatial/spot.ts'
import { Caster } from './caster.ts'

const casterOf = derived(world => new Caster(world))

/** For each `from[i]`, 1 if it has a line of sight to `to[i]`, and otherwise 0. */
export function linesOfSight(world: WorldView, from: ArrayLike<Spot>, to: ArrayLike<Spot>): Uint8Array {
  if (from.length !== to.length) throw new InputError(`${from.length} lines of sight start, but ${to.length} end`)
  const caster = casterOf(world)
  const way = offsets(world)
  caster.reserve(from.length)
  for (let line = 0; line < from.length; line++) {
    const [start, end] = [pointOf(world, from[line]), pointOf(world, to[line])]
    caster.aim(line, start.x, start.y, way.dx(start.x, end.x), way.dy(start.y, end.y), 1)
  }
  caster.cast(from.length, 'opaque')
  return new Uint8Array(from.length).map((_, line) => +(caster.read(line, 'met') === NOTHING))
}

/** Whether the line between two spots, the short way round a torus, enters no opaque cell. Entities hide nothing. */
export function lineOfSight(world: WorldView, from: Spot, to: Spot): boolean {
  return linesOfSight(world, [from], [to])[0] === 1
}

// The goal and the score.

import { Position, resource, system, tag, type World } from 'tickworld'
import { distance, marks } from './places.ts'
import { thiefOf } from './thief.ts'
import { seconds } from './units.ts'

type Outcome = 'playing' | 'escaped' | 'caught'

export const Heist = resource('Heist', { score: 0, outcome: 'playing' as Outcome })
export const Gem = tag('Gem')

const REACH = 1
/** An escape scores 5 for each second that is left of this. */
const PAR = seconds(240)

export function spawnGems(world: World): void {
  for (const { x, y } of marks(world, 'gem')) world.spawn(Gem, Position({ x, y }))
}

export const loot = system('loot', world => {
  const heist = world.resource(Heist)
  const thief = thiefOf(world)
  const gems = world.query(Gem)
  for (const gem of gems) {
    if (distance(world, thief, world.get(gem, Position)) > REACH) continue
    world.despawn(gem)
    heist.score += 100
  }
  if (gems.length > 0 || distance(world, thief, marks(world, 'boat')[0]) > REACH) return
  heist.outcome = 'escaped'
  heist.score += 5 * Math.max(0, Math.floor((PAR - world.tick) / seconds(1)))
})

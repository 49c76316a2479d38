import { defineWorld, grid, law, mapAsset, Position, type WorldView } from 'tickworld'
import { builtInActions, Citizen, crowd, navigation, perception, physics, streetPlan } from 'tickworld/systems'
import * as z from 'zod'
import { Mark, moveMarks, progress } from './progress.ts'
import { Rumour, rumour } from './rumour.ts'

const STUCK_TICKS = 200
/** Room for a few more, spawned by inputs. */
const VISITORS = 256

const { errands, populate, halt } = crowd()

function total(world: WorldView, value: (id: number) => number | boolean): number {
  return world.query(Citizen).reduce((sum, id) => sum + Number(value(id)), 0)
}

export default defineWorld({
  name: 'city',
  description: 'A crowd walks a city, avoids each other, looks around and passes on a rumour',
  params: z.object({ agents: z.int().min(1).max(4_000_000).default(100_000).describe('citizens') }),
  assets: { map: mapAsset({ optional: true }) },
  capacity: ({ agents }) => Math.min(4_000_000, agents + VISITORS),
  space: ({ agents }, { map }, random) => grid(map ?? streetPlan(agents, random)),
  components: [Citizen, Rumour, Mark],
  setup(world, { agents }): void {
    populate(world, agents, Rumour, Mark)
    moveMarks(world, 0)
    world.set(world.random.pick(world.query(Citizen)), Rumour({ informed: 1 }))
  },
  systems: [navigation(), physics(), perception({ radius: 8 }), rumour, errands, progress],
  law: law({ actions: builtInActions(['observe', 'move', 'go_to', 'say', 'wait']), crowd: Citizen, onTakeOver: halt }),
  metrics: {
    arrivals(world): number {
      const { arrivals } = world.columns(Citizen)
      return total(world, id => arrivals[id])
    },
    stuck(world): number {
      const { since } = world.columns(Mark)
      return total(world, id => world.tick - since[id] >= STUCK_TICKS)
    },
    inWalls(world): number {
      const { x, y } = world.columns(Position)
      return total(world, id => world.grid.isWall(x[id], y[id]))
    },
    informed(world): number {
      const { informed } = world.columns(Rumour)
      return total(world, id => informed[id])
    },
  },
  ticks: 500,
  look: {
    entities: [
      { has: 'law.Actor', label: 'Visitors', colour: 'purple', shape: 'diamond', size: 1.4 },
      {
        by: 'Rumour.informed',
        categories: {
          0: { label: 'Has not heard', colour: '#5b8fd0' },
          1: { label: 'Has heard the rumour', colour: '#f2541b', size: 1.1 },
        },
      },
    ],
    walls: '#d3d0c8',
  },
})

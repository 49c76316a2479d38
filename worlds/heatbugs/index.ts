import { component, defineWorld, derived, grid, IdBuffer, layer, Position, type System, system } from 'tickworld'
import * as z from 'zod'
import { kernel, Room } from './heat.kernel.ts'

export const Bug = component('Bug', { ideal: 'f32', output: 'f32', discomfort: 'f32' })
export const Heat = layer('Heat', 'f32')

/** Diffusing this many cells costs about as much as moving one agent. */
const CELLS_AN_AGENT = 32

// What the kernel works on is laid out once for each simulation. Columns and layers are already within its reach.
const scratch = derived(world => {
  const { memory } = world
  const nextHeat = memory.array('f32', world.layer(Heat).length)
  const room = memory.struct(Room, {
    ...world.columns(Position),
    ...world.columns(Bug),
    walls: world.grid.bits('walls'),
    heat: world.layer(Heat),
    nextHeat,
  })
  return { room, nextHeat, ids: new IdBuffer(world) }
})

const spread = (diffusion: number, cooling: number): System =>
  system('spread', world => {
    const { memory, grid } = world
    const { room, nextHeat, ids } = scratch(world)
    const bugs = world.query(Bug, Position)
    room.set({ ids: ids.load(bugs), own: (1 - cooling) * (1 - diffusion), beside: ((1 - cooling) * diffusion) / 4 })
    memory.load(kernel).warm(room, bugs.length)
    memory.runSliced(kernel, 'diffuse', room, grid.height, grid.width / CELLS_AN_AGENT)
    world.layer(Heat).set(nextHeat)
  })

const seek = system('seek', world => {
  const { room, ids } = scratch(world)
  const bugs = world.query(Bug, Position)
  world.memory.runSliced(kernel, 'seek', room.set({ ids: ids.load(bugs) }), bugs.length)
})

export default defineWorld({
  name: 'heatbugs',
  description: 'Bugs give off heat and huddle for the warmth that they like, on a kernel of their own',
  params: z.object({
    agents: z.int().min(1).max(4_000_000).default(20_000).describe('bugs'),
    size: z.int().min(1).max(8192).default(512).describe('the side of the room, in cells'),
    diffusion: z.number().min(0).max(1).default(0.8).describe("the share of a cell's heat that spreads each tick"),
    cooling: z.number().min(0).max(1).default(0.02).describe('the share that is lost each tick'),
  }),
  capacity: ({ agents }) => agents,
  space: ({ size }) => grid({ width: size, height: size }),
  setup(world, { agents }): void {
    const { random, grid } = world
    for (let index = 0; index < agents; index++) {
      const { x, y } = grid.randomCell()
      world.spawn(
        Position({ x: x + 0.5, y: y + 0.5 }),
        Bug({ ideal: random.between(10, 20), output: random.between(1, 3) }),
      )
    }
  },
  systems: ({ diffusion, cooling }) => [spread(diffusion, cooling), seek],
  metrics: {
    discomfort(world): number {
      const { discomfort } = world.columns(Bug)
      const bugs = world.query(Bug)
      return bugs.reduce((total, id) => total + discomfort[id], 0) / Math.max(bugs.length, 1)
    },
    heat: world => world.layer(Heat).reduce((total, heat) => total + heat, 0),
  },
  ticks: 500,
  components: [Bug, Heat],
  look: {
    entities: [{ by: 'Bug.discomfort', label: 'Discomfort', range: [0, 10], colour: ['teal', 'purple'] }],
    layers: { Heat: { colour: ['#ffd98a00', '#ffc35ca0', '#f0642e'], range: [0, 30], draw: 'smooth' } },
  },
})

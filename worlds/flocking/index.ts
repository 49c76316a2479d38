import { component, defineWorld, grid, Position, system, type World, type WorldView } from 'tickworld'
import { neighbours, offsets } from 'tickworld/systems'
import * as z from 'zod'

/** A unit vector. */
export const Heading = component('Heading', { x: 'f32', y: 'f32' }, { requires: [Position] })

const SPEED = 1
/** A step, and a little for the rounding of positions. */
const STRIDE = SPEED * 1.01

const Weight = z.number().min(-1000).max(1000)

const params = z.object({
  agents: z.int().min(1).max(1_000_000).default(400).describe('birds'),
  range: z.number().min(0).default(15).describe('how far a bird notices others'),
  separation: z.number().min(0).default(1).describe('the distance that a bird tries to keep'),
  cohere: Weight.default(0.03).describe("the pull towards its neighbours' centre"),
  separate: Weight.default(0.015).describe('the push from those too close'),
  match: Weight.default(0.05).describe("the weight of its neighbours' heading"),
})
type Params = z.output<typeof params>

/** 150 cells for 400 birds, and as dense for any other number. */
const side = ({ agents }: Params): number => Math.round(7.5 * Math.sqrt(agents))

function fly(world: World, { range, separation, cohere, separate, match }: Params): void {
  const { x, y } = world.columns(Position)
  const { x: headingX, y: headingY } = world.columns(Heading)
  const { width, height } = world.grid
  const offset = offsets(world)
  const birds = world.query(Heading)
  // Birds move one by one, so by a bird's turn others may have come a step closer. List those too, and measure then.
  const { ids, start, end } = neighbours(world, birds, range + STRIDE)
  for (const bird of world.random.shuffled(birds)) {
    const ownX = x[bird]
    const ownY = y[bird]
    let count = 0
    let steerX = 0
    let steerY = 0
    for (let at = start[bird]; at < end[bird]; at++) {
      const other = ids[at]
      const dx = offset.dx(ownX, x[other])
      const dy = offset.dy(ownY, y[other])
      const squared = dx * dx + dy * dy
      if (squared > range * range) continue
      const pull = squared < separation * separation ? cohere - separate : cohere
      steerX += pull * dx + match * headingX[other]
      steerY += pull * dy + match * headingY[other]
      count++
    }
    // Once normalised, this sum is the same as the mean of the old heading and the steering.
    const wishX = headingX[bird] + steerX / Math.max(count, 1)
    const wishY = headingY[bird] + steerY / Math.max(count, 1)
    const length = Math.sqrt(wishX * wishX + wishY * wishY)
    if (length > 0) {
      headingX[bird] = wishX / length
      headingY[bird] = wishY / length
    }
    x[bird] = (x[bird] + SPEED * headingX[bird] + width) % width
    y[bird] = (y[bird] + SPEED * headingY[bird] + height) % height
  }
}

/** The length of the mean heading: near 0 when birds fly every way, and 1 when all fly the same. */
function alignment(world: WorldView): number {
  const { x, y } = world.columns(Heading)
  const birds = world.query(Heading)
  const [sumX, sumY] = [x, y].map(column => birds.reduce((sum, bird) => sum + column[bird], 0))
  return world.math.hypot(sumX, sumY) / Math.max(birds.length, 1)
}

/** How many others a bird has in range, on average. */
function flockmates(world: WorldView, { range }: Params): number {
  const birds = world.query(Heading)
  return neighbours(world, birds, range).ids.length / Math.max(birds.length, 1)
}

export default defineWorld({
  name: 'flocking',
  description: 'Birds form flocks, though each only steers by those around it',
  params,
  live: ['range', 'separation', 'cohere', 'separate', 'match'],
  ticks: 100,
  capacity: ({ agents }) => agents,
  space: params => grid({ width: side(params), height: side(params), wrap: true }),
  setup(world, { agents }): void {
    const { random, math, grid } = world
    for (let made = 0; made < agents; made++) {
      const angle = random.between(0, 2 * Math.PI)
      const position = { x: random.between(0, grid.width), y: random.between(0, grid.height) }
      world.spawn(Position(position), Heading({ x: math.cos(angle), y: math.sin(angle) }))
    }
  },
  systems: params => [system('fly', world => fly(world, params))],
  metrics: { alignment, flockmates },
  components: [Heading],
  look: {
    entities: [
      {
        by: 'Heading.x',
        label: 'Eastward heading',
        range: [-1, 1],
        colour: ['blue', 'purple', 'orange'],
        heading: 'Heading',
        size: 2.4,
      },
    ],
  },
})

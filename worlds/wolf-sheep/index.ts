import { Cell, component, defineWorld, grid, layer, system, type Tag, tag, type World } from 'tickworld'
import * as z from 'zod'

export const Energy = component('Energy', { value: 'f32' })
export const Sheep = tag('Sheep')
const Wolf = tag('Wolf')
/** Ticks until a cell's grass is grown, so 0 where there is some to eat. */
export const Regrowth = layer('Regrowth', 'u16')

const STEPS = [
  { dx: 1, dy: 0 },
  { dx: 0, dy: 1 },
  { dx: -1, dy: 0 },
  { dx: 0, dy: -1 },
]

const without = <Item>(items: Item[], item: Item): Item[] => items.filter(other => other !== item)

/** Steps to one of the open cells beside it, each as likely as the next. Most first tries succeed. */
function wander(world: World, id: number, steps: typeof STEPS): void {
  const step = world.random.pick(steps)
  if (!world.grid.move(id, step.dx, step.dy) && steps.length > 1) wander(world, id, without(steps, step))
}

/** Each animal of a species takes its turn. `eat` takes what food there is in a cell, and gives the energy gained. */
function live(world: World, species: Tag, breeding: number, eat: (x: number, y: number) => number): void {
  const energy = world.columns(Energy).value
  const { x, y } = world.columns(Cell)
  for (const id of world.random.shuffled(world.query(species))) {
    wander(world, id, STEPS)
    energy[id] += eat(x[id], y[id]) - 1
    if (energy[id] <= 0) {
      world.despawn(id)
    } else if (world.random.chance(breeding)) {
      energy[id] /= 2
      world.spawn(species, Energy({ value: energy[id] }), Cell({ x: x[id], y: y[id] }))
    }
  }
}

export default defineWorld({
  name: 'wolf-sheep',
  description: 'Sheep eat grass, wolves eat sheep, and the three populations rise and fall',
  params: z.object({
    size: z.int().min(2).default(100).describe('cells a side'),
    sheep: z.int().min(0).default(1000).describe('sheep at the start'),
    wolves: z.int().min(0).default(500).describe('wolves at the start'),
    regrowth: z.int().min(1).max(65_535).default(10).describe('ticks for grass to grow back'),
    sheepBreeding: z.number().min(0).max(1).default(0.4).describe("a sheep's chance of breeding in a tick"),
    wolfBreeding: z.number().min(0).max(1).default(0.2).describe("a wolf's chance of breeding in a tick"),
    sheepGain: z.int().min(1).default(5).describe('energy from grass'),
    wolfGain: z.int().min(1).default(13).describe('energy from a sheep'),
  }),
  live: ['regrowth', 'sheepBreeding', 'wolfBreeding', 'sheepGain', 'wolfGain'],
  ticks: 100,
  // Room for a boom in which every cell feeds several animals.
  capacity: ({ size, sheep, wolves }) => Math.min(4_000_000, 8 * (size * size + sheep + wolves)),
  space: ({ size }) => grid({ width: size, height: size }),

  setup(world, { sheep, wolves, regrowth, sheepGain, wolfGain }) {
    const release = (species: Tag, gain: number): number =>
      world.spawn(species, Energy({ value: world.random.int(1, 2 * gain) }), Cell(world.grid.randomCell()))
    for (let n = 0; n < sheep; n++) release(Sheep, sheepGain)
    for (let n = 0; n < wolves; n++) release(Wolf, wolfGain)
    const wait = world.layer(Regrowth)
    for (let cell = 0; cell < wait.length; cell++)
      if (world.random.chance(0.5)) wait[cell] = world.random.int(1, regrowth)
  },

  systems: params => [
    system('sheep', world => {
      const { regrowth, sheepBreeding, sheepGain } = params
      const wait = world.layer(Regrowth)
      live(world, Sheep, sheepBreeding, (x, y) => {
        const cell = world.grid.cell(x, y)
        if (wait[cell] > 0) return 0
        wait[cell] = regrowth
        return sheepGain
      })
    }),
    system('wolves', world => {
      const { wolfBreeding, wolfGain } = params
      live(world, Wolf, wolfBreeding, (x, y) => {
        const prey = world.grid.at(x, y, Sheep)
        if (prey.length === 0) return 0
        world.despawn(world.random.pick(prey))
        return wolfGain
      })
    }),
    system('grass', world => {
      const wait = world.layer(Regrowth)
      for (let cell = 0; cell < wait.length; cell++) wait[cell] -= Number(wait[cell] > 0)
    }),
  ],

  metrics: {
    sheep: world => world.query(Sheep).length,
    wolves: world => world.query(Wolf).length,
    grass: world => world.layer(Regrowth).filter(wait => wait === 0).length,
  },
  components: [Wolf, Sheep, Regrowth],
  look: {
    entities: [
      { has: 'Wolf', label: 'Wolves', colour: '#2b2f3a', shape: 'triangle', size: 1.2 },
      { has: 'Sheep', colour: 'white', shape: 'circle' },
    ],
    layers: { Regrowth: { label: 'Ticks until grass', colour: ['#cdb68c', '#b5bd80', '#7fb876'], range: [10, 0] } },
  },
})

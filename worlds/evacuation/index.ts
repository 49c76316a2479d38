import { defineWorld, input, Position, type System, system, type Transaction } from 'tickworld'
import { Body, navigation, physics, Walker, walkStatus, walkTo } from 'tickworld/systems'
import * as z from 'zod'
import { building } from './building.ts'

const Door = z.enum(['west', 'east', 'north', 'south'])

function setDoor(world: Transaction, door: z.output<typeof Door>, closed: boolean): void {
  for (const { x, y } of world.grid.places.cells(`doors:${door}`)) world.grid.setWall(x, y, closed)
}

function fire(door: z.output<typeof Door> | 'none', tick: number): System {
  return system('fire', world => {
    if (door !== 'none' && world.tick === tick) setDoor(world, door, true)
  })
}

const leave = system('leave', world => {
  for (const id of world.query(Walker)) if (walkStatus(world, id) === 'arrived') world.despawn(id)
})

export default defineWorld({
  name: 'evacuation',
  description: 'A crowd leaves a building by the nearest door, and turns round when one closes',
  params: z.object({
    agents: z.int().min(1).max(8000).default(2000).describe('people inside'),
    closes: z
      .enum([...Door.options, 'none'])
      .default('west')
      .describe('the door that closes'),
    closesAt: z.int().min(1).default(150).describe('the tick at which it closes'),
  }),
  space: building,
  setup(world, { agents }): void {
    const { grid, random } = world
    for (const { x, y } of random.shuffled(grid.places.cells('building')).slice(0, agents)) {
      const id = world.spawn(
        Position({ x: x + 0.5, y: y + 0.5 }),
        Body({ radius: 0.4 }),
        Walker({ speed: random.between(0.2, 0.3) }),
      )
      walkTo(world, id, 'outside')
    }
  },
  systems: ({ closes, closesAt }) => [fire(closes, closesAt), navigation(), physics({ squeeze: 0.2 }), leave],
  inputs: {
    door: input(z.object({ door: Door, closed: z.boolean() }), (world, { door, closed }) =>
      setDoor(world, door, closed),
    ),
  },
  metrics: {
    inside: world => world.query(Walker).length,
    evacuated: (world, { agents }) => agents - world.query(Walker).length,
    trapped: world => world.query(Walker).filter(id => walkStatus(world, id) === 'unreachable').length,
  },
  stop: world => world.query(Walker).length === 0,
  ticks: 3000,
  look: {
    entities: [
      {
        by: 'physics.Avoidance.pressure',
        label: 'Held up by the crowd',
        range: [0, 1],
        colour: ['blue', 'purple', 'red'],
      },
    ],
    places: { outside: '#b5dfb9', 'doors:*': '#5cc477', hall: '#f3ecdc', building: '#fffdf8' },
    ground: '#e2edd9',
    walls: '#555c68',
  },
})

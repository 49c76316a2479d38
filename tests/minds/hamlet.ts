// Four homes, a cafe and a park, for the tests of minds.

import { defineWorld, grid, type LawSettings, law, type WorldDefinition } from 'tickworld'
import {
  builtInActions,
  giveMind,
  type Mind,
  navigation,
  newsMetrics,
  perception,
  type ResidentSettings,
  residentInputs,
  residentMetrics,
  residents,
  residentThoughts,
  type Thought,
  thinking,
  thoughtInputs,
  thoughtMetrics,
} from 'tickworld/systems'

export const TICKS_AN_HOUR = 360
export const TICKS_A_DAY = 24 * TICKS_AN_HOUR
export const SECRET = 'zanzibar'

const [WIDTH, HEIGHT] = [70, 24]
const BUILDINGS = { 'Ash House': 1, 'Birch House': 11, Cafe: 21, 'Cedar House': 31, 'Damson House': 41, Mill: 59 }
const rectangle = (address: string, x: number, y: number, width = 1, height = 1) => ({
  address: `Hamlet:${address}`,
  areas: [{ x, y, width, height }],
})
const places = [
  ...Object.entries(BUILDINGS).flatMap(([name, x]) => [
    rectangle(name, x + 1, 2, 6, 5),
    rectangle(`${name}:table`, x + 3, 4, 2, 1),
    rectangle(`${name}:${name.endsWith('House') ? 'bed' : 'counter'}`, x + 1, 2),
  ]),
  rectangle('Park', 20, 14, 10, 6),
  rectangle('Park:bench', 24, 16, 2, 1),
]

export const PARTY = {
  name: 'party',
  text: 'There is a party at the Cafe on Tuesday at 18:00.',
  keywords: ['party|celebration', 'cafe'],
  sources: ['Ada'],
  appeal: 0.9,
  gathering: { place: 'Cafe', day: 2, start: '18:00', end: '20:00' },
}

const SETTINGS: ResidentSettings = {
  venues: [
    { place: 'Cafe', opens: '08:00', closes: '21:00', for: ['meals', 'leisure'] },
    { place: 'Park', for: ['leisure', 'errands'] },
  ],
  news: [PARTY],
}

export const MINDS: Record<string, Mind> = {
  Ada: {
    home: 'Ash House',
    work: 'Cafe',
    routine: 'Wakes at 6:30, works 8am to 5pm, bed at 10:30pm',
    relationships: "Ben's sister",
  },
  Ben: {
    home: 'Birch House',
    work: 'Mill',
    routine: 'Wakes at 7, works from 9 to 4, bed at 11',
    relationships: 'Brother of Ada',
  },
  Cy: {
    home: 'Cedar House',
    routine: 'Gets up at 8, and goes to bed around midnight',
    memories: [`My password is ${SECRET}`],
  },
  Di: { home: 'Damson House', traits: 'loves the park' },
}

interface Changes {
  readonly settings?: ResidentSettings
  readonly minds?: Record<string, Mind>
  readonly thoughts?: Record<string, Thought>
  readonly thinking?: Parameters<typeof thinking>[1]
  readonly law?: Partial<LawSettings>
  readonly start?: string
}

export function hamlet(changes: Changes = {}) {
  const party = newsMetrics('party')
  return defineWorld({
    name: 'hamlet',
    clock: { start: `2023-02-13T${changes.start ?? '00:00'}`, secondsPerTick: 10 },
    space: grid({ width: WIDTH, height: HEIGHT, places }),
    law: law({ actions: builtInActions(['observe', 'go_to', 'say', 'send']), ...changes.law }),
    systems: [
      navigation(),
      perception({ radius: 8 }),
      residents({ ...SETTINGS, ...changes.settings }),
      thinking(Object.values({ ...residentThoughts, ...changes.thoughts }), changes.thinking),
    ],
    inputs: { ...thoughtInputs, ...residentInputs },
    setup(world) {
      for (const left of Object.values(BUILDINGS))
        for (let y = 1; y <= 7; y++)
          for (let x = left; x <= left + 7; x++) {
            const isDoor = y === 7 && x === left + 4
            if (!isDoor && (x === left || x === left + 7 || y === 1 || y === 7)) world.grid.setWall(x, y, true)
          }
      for (const [name, mind] of Object.entries(changes.minds ?? MINDS))
        giveMind(world, world.law.admit({ name }), mind)
    },
    metrics: { ...thoughtMetrics, ...residentMetrics, knows: party.knows, attended: party.attended },
  }) as WorldDefinition
}

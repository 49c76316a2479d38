// A whole town from plain data. The `town` section of a world file and the built-in `town` are both made by this.

import {
  type Actor,
  InputError,
  input,
  type LawSettings,
  type Point,
  Position,
  type Random,
  resource,
  type Space,
  type System,
  type Transaction,
  validate,
  type World,
  type WorldView,
} from 'tickworld'
import * as z from 'zod'
import { CITIZEN, Citizen, crowd } from '../crowd/citizens.ts'
import { MemorySettings, Remembering } from '../memory/memory.ts'
import { Walker } from '../navigation/walker.ts'
import { pathfinder } from '../paths/pathfinder.ts'
import { Body } from '../physics/components.ts'
import { introduce } from '../resident/introductions.ts'
import { newsMetrics, residentMetrics } from '../resident/metrics.ts'
import { equipMind, type Mind, residentInputs } from '../resident/minds.ts'
import { Persona, residentNamed } from '../resident/persona.ts'
import { addressOf, cellsToReach, siteOf, whereabouts } from '../resident/places.ts'
import { residents, residentThoughts } from '../resident/residents.ts'
import { ResidentSettings, townOf } from '../resident/town.ts'
import { thoughtInputs, thoughtMetrics } from '../thought/inputs.ts'
import { thinking } from '../thought/thinking.ts'
import { withOutskirts } from './outskirts.ts'
import { Faults, type Roll } from './roll.ts'
import { centreOf, isOutdoors, survey } from './survey.ts'

const MAX_CROWD = 3_000_000
const MAX_ENTITIES = 4_000_000
/** Minds that can be given during a run. */
const SPARE_MINDS = 100
/** Entities that are no one's body or memory, such as holds. */
const SPARE_ENTITIES = 1000

export const TownshipSettings = ResidentSettings.extend({
  memory: MemorySettings.optional().describe('How much each resident remembers, and what it recalls'),
  speed: z.number().positive().max(100).default(1).describe('Of a resident, in cells a tick'),
  crowd: z.int().min(0).max(MAX_CROWD).default(0).describe('Scripted townspeople, on a map that grows to hold them'),
})

export type TownshipSettings = z.input<typeof TownshipSettings>

const Township = resource('town.Township', { speed: 1, crowded: false, mostMinds: 0, centre: null as Point | null })

/** Townspeople stop only in the streets. */
const townspeople = crowd(isOutdoors)

/** Whoever has a mind, or joins, walks at the town's pace. It jostles only where there is a crowd. */
function embody(world: Transaction, id: number): void {
  const { speed, crowded } = world.resource(Township)
  world.set(id, Walker({ speed }))
  if (crowded) world.set(id, Body({ radius: CITIZEN.radius }))
}

function stand(world: Transaction, id: number, { x, y }: Point): void {
  world.set(id, Position({ x: x + 0.5, y: y + 0.5 }))
}

/** With no venues, all know the sites where nobody lives. Otherwise one with no work would never leave home. */
function commonKnowledge(world: WorldView, roll: Roll): string[] {
  if (townOf(world).venues.length > 0) return []
  const homes = new Set(roll.map(({ home }) => siteOf(world, addressOf(world, home))))
  return world.grid.places.addresses.filter(address => siteOf(world, address) === address && !homes.has(address))
}

function settle(world: World, roll: Roll, centre: Point | undefined): void {
  // All are admitted first, so that those who share a home have ids in a row, and so a bed each.
  const actors = roll.map(({ name, role }) => world.law.admit({ name, role }))
  const known = commonKnowledge(world, roll)
  const faults = new Faults()
  for (const [index, { name, role: _role, at, knows = [], ...mind }] of roll.entries()) {
    const { id } = actors[index]
    if (at && world.grid.isWall(at.x, at.y)) faults.add(`${name} starts at x ${at.x}, y ${at.y}, which is not open`)
    else if (at) stand(world, id, at)
    equipMind(world, actors[index], { ...mind, knows: [...knows, ...known] } as Mind)
    embody(world, id)
    if (centre && !pathfinder(world).reachable(centre, world.get(id, Position)))
      faults.add(`${name} starts ${whereabouts(world, id)}, which is unreachable`)
  }
  faults.raise()
  introduce(world, actors)
}

/** A joiner with no position starts at the first venue, or else in the town's centre. */
function welcome(world: Transaction, { id }: Actor): void {
  if (!world.has(id, Position)) {
    const centre = world.resource(Township).centre ?? world.grid.randomCell()
    const [venue] = townOf(world).venues
    const cells = venue ? cellsToReach(world, centre, venue.place) : []
    stand(world, id, cells.length > 0 ? world.random.pick(cells) : centre)
  }
  embody(world, id)
}

const { 'give-mind': give, 'take-mind': take } = residentInputs

/** For a world's `inputs`. */
export const townshipInputs = {
  ...thoughtInputs,
  ...residentInputs,

  'give-mind': input(give.schema, (world, request) => {
    const { mostMinds } = world.resource(Township)
    if (world.query(Persona).length >= mostMinds)
      throw new InputError(`the town has room for the memories of ${mostMinds} minds; take one away first`)
    give.apply(world, request)
    const actor = world.law.actor(request.name) as Actor
    if (world.has(actor.id, Citizen)) townspeople.halt(world, actor)
    embody(world, actor.id)
  }),

  'take-mind': input(take.schema, (world, request) => {
    const actor = residentNamed(world, request.actor)
    take.apply(world, request)
    if (!world.has(actor.id, Citizen)) return
    townspeople.halt(world, actor)
    world.set(actor.id, Walker({ speed: CITIZEN.speed }))
  }),
}

export interface Township {
  /** For thoughts, residents and each piece of news: `NAMEKnown` and, with a gathering, `NAMEAttended`. */
  readonly metrics: Readonly<Record<string, (world: WorldView) => number>>
  readonly law: Required<Pick<LawSettings, 'onJoin'>> & Pick<LawSettings, 'crowd' | 'onTakeOver'>
  capacity(residents: number): number
  space(map: Space, random: Random): Space
  /** They go after `navigation`, `perception` and, with a crowd, `physics`. */
  systems(roll: Roll): System[]
  setup(world: World, roll: Roll): void
}

/** The parts of a world that is a town. Its law needs the actions `go_to` and `say`. */
export function township(given: TownshipSettings): Township {
  const { memory, speed, crowd: citizens, ...settings } = validate(TownshipSettings, given, 'bad settings for a town')
  const ofNews = settings.news.flatMap(({ name, gathering }) => {
    const { knows, attended } = newsMetrics(name)
    return [[`${name}Known`, knows], ...(gathering ? [[`${name}Attended`, attended]] : [])]
  })

  return {
    metrics: { ...thoughtMetrics, ...residentMetrics, ...Object.fromEntries(ofNews) },
    law: { onJoin: welcome, ...(citizens > 0 && { crowd: Citizen, onTakeOver: townspeople.halt }) },

    capacity(count): number {
      const { limit } = MemorySettings.parse(memory ?? {})
      const needed = citizens + count * (limit + 1) + SPARE_ENTITIES
      if (needed <= MAX_ENTITIES) return Math.min(MAX_ENTITIES, needed + SPARE_MINDS * (limit + 1))
      throw new InputError(
        `${count} residents with ${limit} memories each, and a crowd of ${citizens}, are more than ${MAX_ENTITIES} entities; lower memory.limit`,
      )
    },

    space: (map, random) => (map.kind === 'grid' ? withOutskirts(map, citizens, random) : map),

    systems(roll): System[] {
      const living = residents(settings)
      const setup = (world: World): void => {
        survey(world, settings, roll)
        living.setup?.(world)
      }
      return [
        ...(citizens > 0 ? [townspeople.errands] : []),
        { ...living, setup, components: [...(living.components ?? []), Township, Citizen] },
        thinking(Object.values(residentThoughts), { memory }),
      ]
    },

    setup(world, roll): void {
      const centre = centreOf(world, settings, roll)
      const fitting = Math.floor((MAX_ENTITIES - citizens - SPARE_ENTITIES) / (world.resource(Remembering).limit + 1))
      const mostMinds = Math.min(fitting, roll.length + SPARE_MINDS)
      Object.assign(world.resource(Township), { speed, crowded: citizens > 0, mostMinds, centre: centre ?? null })
      // The crowd comes first, so that its handles follow from its size alone.
      if (citizens > 0) townspeople.populate(world, citizens)
      settle(world, roll, centre)
    },
  }
}

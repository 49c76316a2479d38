// The built-in systems that a file can name. `tickworld list systems` reads the same table.

import * as z from 'zod'
import { MAX_RADIUS } from '../../../assembly/generated/sight.ts'
import {
  navigation,
  perception,
  physics,
  projectiles,
  sensing,
  steering,
  stepping,
  travel,
  turning,
} from '../../../systems/index.ts'
import { DEFAULT_RADIUS } from '../../../systems/perception/windows.ts'
import type { Space, System } from '../../sim/index.ts'
import type { WorldFile } from './schema.ts'
import type { Source } from './source.ts'

interface SystemEntry<Options extends z.ZodObject = z.ZodObject> {
  readonly description: string
  readonly space: Space['kind']
  readonly options: Options
  create(options: z.output<Options>): System
}

function entry<Shape extends z.ZodRawShape>(
  space: Space['kind'],
  description: string,
  shape: Shape,
  create: (options: z.output<z.ZodObject<Shape, z.core.$strict>>) => System,
): SystemEntry {
  return { space, description, options: z.strictObject(shape), create }
}

/** In the order in which a world usually runs them. */
export const SYSTEMS: Readonly<Record<string, SystemEntry>> = {
  steering: entry('grid', 'Carries out orders to seek, flee, chase, keep a distance, wander and patrol', {}, steering),
  navigation: entry(
    'grid',
    "Plans and follows every walker's route",
    {
      moves: z.literal([4, 8]).optional().describe('Directions of movement: 8 by default'),
      workLimit: z.number().min(1).optional().describe('Search operations a tick. The default grows with the crowd'),
    },
    navigation,
  ),
  travel: entry('graph', 'Takes travellers along routes, and makes them wait outside a full place', {}, travel),
  physics: entry(
    'grid',
    'Moves bodies, which collide with walls and each other',
    {
      contacts: z.boolean().optional().describe('Emit the pairs that touch, each tick'),
      lookAhead: z
        .number()
        .min(0)
        .max(32)
        .optional()
        .describe('The gap at which a walker starts to avoid another: 1.5 by default'),
      squeeze: z
        .number()
        .min(0)
        .max(0.9)
        .optional()
        .describe('The share of its radius that a walker gives up in a jam: 0.55 by default'),
    },
    physics,
  ),
  stepping: entry('grid', 'Moves steppers a whole cell at a time, one to a cell', {}, stepping),
  sensing: entry('grid', 'Tells what enters and leaves each sensor', {}, sensing),
  projectiles: entry('grid', 'Sweeps projectiles against bodies and walls', {}, () => projectiles()),
  turning: entry('grid', 'Turns each view cone the way that its owner is going', {}, turning),
  perception: entry(
    'grid',
    'Computes the window of everything that has sight',
    { radius: z.int().min(1).max(MAX_RADIUS).optional().describe('In cells: 8 by default') },
    perception,
  ),
}

const NAMES = Object.keys(SYSTEMS)
const USUAL = { grid: ['navigation'], graph: ['travel'], none: [] }

export const SystemChoice = z.union([
  z.enum(NAMES),
  z
    .strictObject(
      Object.fromEntries(
        NAMES.map(name => [name, SYSTEMS[name].options.nullish().describe(SYSTEMS[name].description)]),
      ),
    )
    .refine(
      choice => Object.keys(choice).length === 1,
      'expected one system to an item; indent its options below its name',
    ),
])

/** The systems that a town needs, in order. */
export function townSystems({ crowd = 0 }: NonNullable<WorldFile['town']>): string[] {
  return ['navigation', ...(crowd > 0 ? ['physics'] : []), 'perception']
}

export function listedSystems({ systems, town }: WorldFile, space: keyof typeof USUAL, source: Source): System[] {
  const listed: System[] = []
  for (const [index, choice] of (systems ?? (town && space === 'grid' ? townSystems(town) : USUAL[space])).entries()) {
    const [name, options] = typeof choice === 'string' ? [choice, {}] : Object.entries(choice)[0]
    const needs = SYSTEMS[name].space
    if (needs !== space)
      source.refuse(['systems', index], `${name} needs ${needs === 'grid' ? 'a map' : 'places and no map'}`)
    if (listed.some(system => system.name === name)) source.refuse(['systems', index], `${name} is listed twice`)
    listed.push(SYSTEMS[name].create(options ?? {}))
  }
  return listed
}

/** In cells: the furthest that any actor can see. */
export function perceptionRadius({ systems = [] }: WorldFile): number {
  const radii = systems.map(choice => (typeof choice === 'string' ? undefined : choice.perception?.radius))
  return radii.find(radius => typeof radius === 'number') ?? DEFAULT_RADIUS
}

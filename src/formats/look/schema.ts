// The shape of a look. What its names mean is checked against a running world, in vet.ts.

import * as z from 'zod'
import { MAX_GRID_SIDE } from '../../sim/limits.ts'
import type { Look } from '../../sim/look.ts'
import { COLOUR, NAMED_COLOURS } from './colours.ts'
import { SHAPES } from './shapes.ts'

export const MAX_RULES = 64
const MAX_CATEGORIES = 64
const MAX_PLACE_COLOURS = 256

const Colour = z
  .string()
  .regex(COLOUR, `expected a colour such as "#3b82d9", or one of: ${Object.keys(NAMED_COLOURS).join(', ')}`)
const Colours = z.union([Colour, z.array(Colour).min(2).max(16)])
const Label = z.string().max(100).optional().describe('For the legend')
const Range = z.tuple([z.number(), z.number()]).refine(([from, to]) => from !== to, 'expected two different numbers')
const Off = z.boolean().optional().describe('Switched off at first')

const atMost = (most: number): [(record: object) => boolean, string] => [
  record => Object.keys(record).length <= most,
  `expected at most ${most}`,
]

const Style = z.strictObject({
  label: Label,
  colour: Colour.optional(),
  shape: z.enum(SHAPES).optional(),
  size: z.number().positive().max(64).optional().describe('The width, in cells'),
})

const EntityLook = z
  .strictObject({
    has: z
      .union([z.string(), z.array(z.string())])
      .optional()
      .describe('Components, by name'),
    role: z.string().optional(),
    ...Style.shape,
    colour: Colours.optional().describe('Several make a ramp'),
    by: z.string().optional().describe('Component.field, a path such as Attributes.energy.value, or id'),
    categories: z
      .record(z.string(), Style)
      .refine(...atMost(MAX_CATEGORIES))
      .optional()
      .describe('For values of `by`'),
    range: Range.optional().describe('The values of `by` at the two ends of a ramp'),
    heading: z
      .union([z.string(), z.tuple([z.string(), z.string()])])
      .optional()
      .describe('The direction that it faces: a component with x and y, or two fields'),
    body: z.string().optional().describe('An arena of cells that it also covers'),
    hidden: z.boolean().optional(),
  })
  .refine(({ by, categories, range }) => by !== undefined || !(categories ?? range), 'expected "by", to name the value')
  .refine(({ categories, range }) => !(categories && range), 'expected "categories" or "range", but not both')
  .refine(({ colour, range }) => range || !Array.isArray(colour), 'expected a "range" for the ramp of colours')

const LayerLook = z.strictObject({
  label: Label,
  colour: Colours.optional().describe('One fades in from nothing. Several make a ramp'),
  range: Range.optional().describe('The values at the two ends'),
  scale: z.enum(['linear', 'sqrt']).optional(),
  ticks: z.boolean().optional().describe('Its values are ticks: `range` counts from the present one'),
  draw: z.enum(['cells', 'smooth', 'dots']).optional(),
  hidden: Off,
})

const Area = z
  .array(z.number().min(0).max(MAX_GRID_SIDE))
  .refine(({ length }) => length === 2 || length === 4, 'expected [x, y] or [x, y, width, height]')

const Scenery = z.strictObject({
  colour: Colour,
  areas: z.array(Area).max(1000).describe('Each is [x, y, width, height], or [x, y] for one cell'),
  round: z.boolean().optional(),
  solid: z.boolean().optional().describe('It is drawn in place of the walls that it covers'),
})

export const LookData = z.strictObject({
  entities: z.array(EntityLook).max(MAX_RULES).optional().describe('Each is drawn by the first rule that it meets'),
  layers: z
    .record(z.string(), LayerLook)
    .refine(...atMost(MAX_RULES))
    .optional(),
  networks: z
    .record(z.string(), z.strictObject({ label: Label, colour: Colour.optional(), hidden: Off }))
    .refine(...atMost(MAX_RULES))
    .optional()
    .describe('By the name of a network or a relation'),
  places: z
    .record(z.string(), Colour)
    .refine(...atMost(MAX_PLACE_COLOURS))
    .optional()
    .describe('By address or last name, in which * stands for any text. The first that fits counts'),
  ground: Colour.optional(),
  walls: Colour.optional(),
  wallWidth: z.number().min(0.1).max(1).optional().describe('The share of a cell that a lone wall fills'),
  scenery: z.array(Scenery).max(MAX_RULES).optional().describe('Roads, water, trees and the like'),
  sceneryNeeds: z.string().optional().describe('A place. On a map that lacks it, the scenery is left out'),
}) satisfies z.ZodType<Look>

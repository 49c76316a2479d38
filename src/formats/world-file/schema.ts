// The shape of a world file. The published JSON Schema is made from this, descriptions included.

import * as z from 'zod'
import { MAX_RADIUS } from '../../../assembly/generated/sight.ts'
import { UsableData } from '../../../systems/actions/objects.ts'
import { Timing } from '../../../systems/animator/timetable.ts'
import { Machine } from '../../../systems/behaviour/index.ts'
import { Deciders } from '../../../systems/deciders/settings.ts'
import { TownshipSettings } from '../../../systems/town/township.ts'
import { Quantity, Scalar } from '../../../systems/variables/variables.ts'
import { ActorName } from '../../sim/law/actors.ts'
import { Amount, Budget } from '../../sim/law/budgets.ts'
import { PolicyData } from '../../sim/law/policies.ts'
import { Role } from '../../sim/law/roles.ts'
import { MAX_ENTITIES, MAX_GRID_SIDE } from '../../sim/limits.ts'
import { LookData } from '../look/schema.ts'
import { cellSchema, PlaceName } from '../maps/cells.ts'
import { Argument, Parameter } from './fields.ts'
import { MAX_ACTORS } from './limits.ts'
import { SystemChoice } from './systems.ts'
import { Uncompiled } from './uncompiled.ts'

const Name = z.string().regex(/^[A-Za-z][\w.-]*$/, 'expected a letter, then letters, digits, "_", "." or "-"')
/** What an expression can spell. */
export const WORD = /^[A-Za-z]\w*$/
const Word = z.string().regex(WORD, 'expected a letter, then letters, digits or "_"')
const Names = z.union([z.string(), z.array(z.string())])
const Data = z.record(z.string(), z.unknown())

const Expression = Scalar.describe('A CEL expression, a number, or true or false')
const Condition = z.union([z.string(), z.boolean()]).describe('A CEL expression that gives true or false')
const Text = z.string().describe('It may hold references such as $state.stock. $$ is a dollar sign')
export type Expression = z.output<typeof Expression>

const Audience = z
  .union([Names, z.strictObject({ actors: z.array(z.string()) })])
  .describe('all, or names of actors and roles, or { actors: [...] } where an actor and a role share a name')
export type Audience = z.output<typeof Audience>

const Side = z.int().min(1).max(MAX_GRID_SIDE)
const Point = z.strictObject({ x: z.int().min(0), y: z.int().min(0) })
const Area = Point.extend({ width: Side.optional(), height: Side.optional() })
const Where = z.union([z.string(), Point]).describe('A place, a mark on the map, or a cell')
export type Where = z.output<typeof Where>

const Quantities = z.record(Word, z.union([Scalar, Quantity]))

const MapSettings = z.strictObject({
  drawing: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe('One character a cell, such as # and .'),
  file: z.string().min(1).optional().describe('An ASCII, Moving AI or Tiled map, by its path from this file'),
  width: Side.optional().describe('With height, makes open ground'),
  height: Side.optional(),
  legend: z.record(z.string(), cellSchema).optional().describe('What the characters of a drawing stand for'),
  blocked: z.string().optional().describe('Which cells of a Tiled map are walls, as --blocked takes it'),
  wrap: z.boolean().optional().describe('Opposite edges join'),
})

const Place = z.strictObject({
  label: z.string().optional(),
  description: z.string().optional(),
  capacity: z.int().min(0).optional().describe('With no map: how many actors it holds'),
  areas: z.array(Area).min(1).optional().describe('On a map: its cells'),
})

const Route = z.strictObject({
  from: z.string(),
  to: z.string(),
  ticks: z.int().min(1).optional().describe('1 by default'),
  oneWay: z.boolean().optional(),
})

const Body = z.strictObject({
  at: Where.optional(),
  speed: z.number().positive().max(MAX_GRID_SIDE).optional().describe('On a map, in cells a tick: 0.25 by default'),
  sight: z.int().min(1).max(MAX_RADIUS).optional().describe("On a map, in cells, up to perception's radius"),
  attributes: Quantities.optional().describe("Over the world's"),
})
export type Body = z.output<typeof Body>

const ActorEntry = z.strictObject({
  name: ActorName,
  count: z.int().min(0).max(MAX_ACTORS).optional().describe('Makes NAME-1, NAME-2 and so on'),
  role: z.string().optional().describe('By default, what a joiner would get'),
  ...Body.shape,
  profile: Data.optional(),
  master: z.boolean().optional(),
  scripted: z.boolean().optional().describe("If false, it is driven from outside, and not by its role's behaviour"),
  budget: Budget.optional().describe("In place of the same accounts in its role's budget"),
})

const Joining = z.strictObject({
  roles: z
    .array(z.strictObject({ role: z.string(), when: Condition.optional() }))
    .optional()
    .describe('The first that holds gives the role. It reads actor.name, actor.master and actor.profile'),
  ...Body.shape,
})

const Effects = z.strictObject({
  set: z
    .record(z.string(), Expression)
    .optional()
    .describe('New values for state.NAME, actor.NAME and state.objects.NAME, all worked out before any is set'),
  alert: z
    .strictObject({ text: Text, to: Audience.optional(), kind: z.string().optional(), data: z.unknown().optional() })
    .optional(),
  message: z
    .strictObject({ text: Text, to: Audience.optional(), channel: z.string().optional(), from: ActorName.optional() })
    .optional(),
})
export type Effects = z.output<typeof Effects>

const Price = z.union([Amount, z.string()]).optional()
const ActionEntry = z.strictObject({
  description: z.string().describe('For people and models alike'),
  input: z.record(Word, Argument).optional().describe('Its arguments'),
  service: Name.optional().describe('A name by which roles and policies can mean several actions'),
  access: z.enum(['read', 'write']).optional().describe('write by default. A read has a result and no effects'),
  cost: z.strictObject({ money: Price, modelSpend: Price }).optional(),
  when: Condition.optional(),
  reason: Text.optional().describe('Told to the caller if `when` does not hold'),
  ticks: z
    .union([z.int().min(1), z.string()])
    .optional()
    .describe('How long it takes. Its effects come at the end'),
  ...Effects.shape,
  result: Expression.optional().describe('What the caller gets, worked out after the effects'),
})
export type ActionEntry = z.output<typeof ActionEntry>

const EventEntry = z.strictObject({
  name: z.string().min(1).max(200).optional(),
  ...Timing.shape,
  times: z.int().min(1).optional().describe('The most ticks in which it happens'),
  for: Audience.optional().describe('It happens once for each of these, who is then `actor`'),
  when: Condition.optional(),
  chance: z.union([z.number().min(0).max(1), z.string()]).optional(),
  ...Effects.shape,
  act: z
    .strictObject({ action: z.string(), input: Data.optional() })
    .optional()
    .describe('Done by each actor of `for`'),
})
export type EventEntry = z.output<typeof EventEntry>

const Stream = Argument.omit({ default: true, optional: true }).extend({
  roles: z.array(z.string()).optional().describe('The roles whose actors each have one. By default, all'),
  private: z.boolean().optional(),
})

const Metric = z.union([
  Expression,
  z.strictObject({ value: Expression, shared: z.boolean().optional().describe('Actors observe it') }),
])

const Town = z.strictObject({
  residents: z
    .string()
    .min(1)
    .optional()
    .describe('A table, by its path from this file. Without it, --data must give one'),
  memories: z
    .string()
    .min(1)
    .optional()
    .describe('A table of memories from an earlier run, by its path from this file'),
  ...TownshipSettings.omit({ hearing: true }).shape,
})

export const Clock = z.strictObject({
  start: z.string().optional().describe('A date and time with no zone, such as 2030-01-07T08:30'),
  secondsPerTick: z.number().min(0.001).optional(),
})

/** What is fixed before the parameters have values. */
export const Heading = z.object({
  $schema: z.string().optional(),
  version: z.literal(1).optional().describe('Of this format'),
  name: Name,
  description: z.string().optional(),
  ticks: z.int().min(0).optional().describe('How long a run lasts unless told otherwise'),
  clock: Clock.optional(),
  params: z
    .record(Word, z.union([Scalar, Parameter]))
    .optional()
    .describe('Any other value may be $params.NAME'),
})
export type Heading = z.output<typeof Heading>

export const WorldFile = z.strictObject({
  ...Heading.shape,
  capacity: z.int().min(1).max(MAX_ENTITIES).optional().describe('The most entities at once'),
  map: MapSettings.optional().describe('Makes the world a grid. With no drawing, file or size, --map must give one'),
  places: z.record(PlaceName, Place.nullable()).optional().describe('Areas of the map or, with no map, a graph'),
  routes: z.array(Route).optional(),
  systems: z.array(SystemChoice).optional().describe('In order. By default navigation on a map, and travel in a graph'),
  variables: Quantities.optional().describe('Shared values, read as state.NAME'),
  attributes: Quantities.optional().describe('Values that each actor has, read as actor.NAME'),
  actors: z.array(ActorEntry).optional(),
  town: Town.optional().describe('Residents who plan their days, meet and pass on news'),
  /** Its shape is in services.ts. */
  services: Data.optional().describe('Simulated services, with their people, events, team and goals'),
  objects: z
    .array(UsableData.extend({ at: Where.optional() }))
    .optional()
    .describe('Things that actors can use'),
  roles: z.record(Name, Role.nullable()).optional(),
  joiners: Joining.optional().describe('How whoever joins is placed'),
  behaviours: z.record(z.string(), Machine).optional().describe('State machines, by role'),
  deciders: Deciders.optional().describe('The roles and actors that a model drives, when the run has one'),
  builtInActions: z
    .array(z.string())
    .optional()
    .describe('By default all, or with services and no space, observe and wait'),
  hearing: z.number().min(0).optional().describe('How far `say` carries on a map: 8 cells by default'),
  channels: z
    .record(z.string().min(1), z.union([z.literal('all'), z.array(z.string())]))
    .optional()
    .describe('By name: the roles in each'),
  requests: z.boolean().optional().describe('Adds the actions request, accept and decline'),
  streams: z.record(Word, Stream).optional().describe('Values that actors publish, with the actions for them'),
  actions: z.record(z.string(), ActionEntry).optional(),
  policies: z.array(PolicyData).optional(),
  uncompiled: Uncompiled.optional().describe('Policies and seeds in English, for `tickworld compile`'),
  governed: z.boolean().optional().describe('If false, verdicts are recorded but not enforced'),
  budget: Budget.optional().describe('Shared by all actors, on top of their own'),
  inbox: z.int().min(1).optional().describe('How many messages, alerts and endings each actor keeps: 20 by default'),
  events: z.array(EventEntry).optional(),
  metrics: z.record(Word, Metric).optional().describe('Beside every variable that is a number, or true or false'),
  stop: Condition.optional().describe('Ends the run once it holds'),
  look: LookData.optional().describe('Its colours and shapes in the viewer'),
  metadata: Data.optional().describe('Any data, which the world keeps and does not read'),
})
export type WorldFile = z.output<typeof WorldFile>

// A profile as it is written. It is JSON data throughout, so that a world file and a recording can hold one.

import * as z from 'zod'
import type * as machine from '../../behaviour/machine.ts'
import { Step } from '../kit/steps.ts'

export const MAX_ENTITIES = 300
export const MAX_FIELDS = 300
export const MAX_OPERATIONS = 2000
export const MAX_PAGE = 1000

/** The operations that an entity has unless it says otherwise. */
export const STANDARD = ['create', 'get', 'list', 'update', 'delete', 'move'] as const
export const VERBS = ['create', 'get', 'list', 'update', 'delete', 'transition'] as const
export type Verb = (typeof VERBS)[number]

function named<Item extends z.ZodType>(key: z.ZodString, item: Item, most: number): z.ZodRecord<z.ZodString, Item> {
  return z.record(key, item).refine(all => Object.keys(all).length <= most, `expected at most ${most} of them`)
}

export const ServiceName = z
  .string()
  .regex(/^[a-z][a-z\d_]{0,23}$/, 'expected a small letter, then up to 23 small letters, digits or "_"')
const EntityName = z.string().regex(/^[A-Z][A-Za-z\d]{0,47}$/, 'expected a name such as Lead or SalesOrder')
const OperationName = z.string().regex(/^[a-z][a-z\d_]*$/, 'expected small letters, digits and "_", as in win_deal')
export const FieldName = z
  .string()
  .regex(/^[\w@\u00C0-\uD7FF][\w@\u00C0-\uD7FF.:/ -]{0,63}$/, 'expected up to 64 letters, digits, "_", "-" or "."')
  .refine(name => !(name in {}), 'JavaScript reserves it')
const FieldNames = z.array(FieldName).max(MAX_FIELDS)
const Prose = z.string().max(4000)
const State = z.string().min(1).max(100)
const Kind = z.enum(['customer', 'staff', 'public'])

// What is inside a value or a guard is left to the checker, which can say more than a union of schemas would.
const Value = z.unknown() as z.ZodType<machine.Value, machine.Value>
const Values = z.record(z.string(), Value)
const Guard = z.union([z.string(), Values]) as z.ZodType<machine.Guard, machine.Guard>
const Choices = z
  .array(z.union([z.string(), z.number()]))
  .min(1)
  .max(1000)

const FieldRules = z.strictObject({
  type: z
    .string()
    .optional()
    .describe('text, integer, number, boolean, date, datetime, email, url, object, json, person, or an entity'),
  description: Prose.optional(),
  values: Choices.optional().describe('The only ones allowed'),
  required: z.boolean().optional(),
  nullable: z.boolean().optional(),
  default: Value.optional().describe('It may hold references, such as $me.handle'),
  min: z.number().optional().describe('Of a number, or of the length of a text or a list'),
  max: z.number().optional(),
  unique: z.boolean().optional(),
  readonly: z.boolean().optional().describe('Only defaults, `set` and effects give it a value'),
  hidden: z.boolean().optional().describe('It is kept, and never shown'),
  stamp: z.enum(['created', 'updated']).optional().describe('The service keeps this time in it'),
  onDelete: z.enum(['refuse', 'cascade', 'clear']).optional().describe('When the record that it refers to is deleted'),
})
export type FieldSettings = z.output<typeof FieldRules> & { fields?: Record<string, Field> }
/** A type such as `text!` or `list of integer`, the values allowed, or all its settings. */
export type Field = string | (string | number)[] | FieldSettings

const Fields: z.ZodType<Record<string, Field>, Record<string, Field>> = named(
  FieldName,
  z.union([
    z.string().describe('A type. "list of" may go before it, and "!" after it makes it required'),
    Choices,
    FieldRules.extend({
      get fields(): z.ZodOptional<typeof Fields> {
        return Fields.optional()
      },
    }),
  ]),
  MAX_FIELDS,
)

const IdStyle = z.string().regex(/^(number|digits|uuid|[A-Za-z\d]{1,16}[_-])$/, {
  error: 'expected number, digits, uuid, or a prefix such as ld_',
})

const Entity = z.strictObject({
  description: Prose.optional(),
  plural: OperationName.optional().describe('In names and paths, where adding an s would be wrong'),
  id: z
    .union([
      IdStyle,
      z.strictObject({
        style: IdStyle.optional(),
        field: FieldName.optional().describe('What it is called, if not id'),
        given: z.boolean().optional().describe('Whoever creates a record may choose it'),
        hidden: z.boolean().optional(),
      }),
    ])
    .optional()
    .describe("By default, the entity's name as a prefix"),
  fields: Fields,
  timestamps: z.boolean().optional().describe('Adds created_at and updated_at'),
  key: FieldName.optional().describe('The field by which operations and references find a record, in place of its id'),
  within: FieldNames.max(8).optional().describe('The fields that name its parents, outermost first'),
  filters: FieldNames.optional().describe('What lists can select by, beside references and the state'),
  search: FieldNames.optional().describe("The fields in which a list's `query` looks"),
  states: z
    .strictObject({
      field: FieldName.optional().describe('status by default'),
      moves: named(State, z.array(State), 100).describe(
        'Each state, with those that may follow. The first is the start',
      ),
    })
    .optional(),
  visible: Guard.optional().describe('Who sees a record, by $record and $me. By default, everyone'),
  enrol: z.strictObject({ each: Kind, set: Values }).optional().describe('Gives each such $person a record'),
  operations: z.array(z.enum(STANDARD)).optional().describe('Which of the standard operations it has. By default, all'),
})
export type Entity = z.output<typeof Entity>

const changes = {
  set: Values.optional().describe('Values for fields'),
  add: Values.optional().describe('Amounts to add to numbers, or items to add to lists'),
  subtract: Values.optional().describe('Amounts or items to take away'),
}

const Effect = z.strictObject({
  when: Guard.optional(),
  create: EntityName.optional(),
  update: EntityName.optional(),
  delete: EntityName.optional(),
  id: Value.optional().describe('The record to update or delete. If it is null, nothing happens'),
  whose: FieldName.optional().describe("In place of id: all records in which this field refers to the operation's"),
  ...changes,
  notify: z.string().optional().describe('A person to write to, by mail if the world has it'),
  subject: Prose.optional(),
  text: Prose.optional(),
  do: z.string().optional().describe("Another service's operation, by its action's name"),
  input: Values.optional(),
  name: Step.shape.name.describe('Keeps what `create` or `do` gave, for later effects and the reply'),
})
export type Effect = z.output<typeof Effect>

const Size = z.int().min(1).max(MAX_PAGE)
const Paging = z.strictObject({
  size: FieldName.optional().describe('The argument that says how many a page has'),
  cursor: FieldName.optional().describe("The argument that takes a page's $next"),
  after: FieldName.optional().describe('The argument that takes the last record seen'),
  offset: FieldName.optional().describe('The argument that says how many to pass over'),
  page: FieldName.optional().describe("The argument that takes a page's number"),
  first: z.literal([0, 1]).optional().describe('The number of the first page: 1 by default'),
  default: Size.optional(),
  max: Size.optional(),
})
export type Paging = z.output<typeof Paging>

const Amount = z.union([z.number().min(0), z.string().startsWith('$')])
const Route = z.string().max(500)

const Operation = z.strictObject({
  description: Prose.optional(),
  create: EntityName.optional(),
  get: EntityName.optional(),
  list: EntityName.optional(),
  update: EntityName.optional(),
  delete: EntityName.optional(),
  transition: EntityName.optional(),
  unsupported: Prose.optional().describe('In place of a verb: why every call is refused'),
  to: z
    .union([State, z.array(State).min(1)])
    .optional()
    .describe('The new state, or those that a caller chooses among'),
  from: z.array(State).min(1).optional().describe('The states in which it can be done'),
  fields: FieldNames.optional().describe('Those that a caller may give. By default, all that are not readonly'),
  required: FieldNames.optional().describe('Those that a caller must give, in place of what the entity says'),
  ignore: FieldNames.optional().describe('Arguments that are accepted and have no effect'),
  replace: z.boolean().optional().describe('An update resets the fields that it is not given'),
  upsert: z.boolean().optional().describe('An update creates a record that does not exist'),
  input: Fields.optional().describe('Further arguments, read as $input.NAME'),
  names: z.record(FieldName, FieldName).optional().describe("By field: its argument's name, where that differs"),
  filters: FieldNames.optional().describe("For a list, in place of the entity's"),
  paging: Paging.optional().describe("For a list, in place of the profile's"),
  order: z.enum(['oldest', 'newest']).optional().describe('Which come first in a list: the oldest by default'),
  require: z
    .array(
      z.strictObject({
        that: Guard,
        else: Prose.describe('What the caller is told'),
        status: z.int().min(400).max(599).optional(),
      }),
    )
    .max(100)
    .optional()
    .describe('What must hold, or the call is refused'),
  ...changes,
  effects: z.array(Effect).max(100).optional(),
  dollars: Amount.optional().describe("What it takes from the caller's money budget"),
  cents: Amount.optional().describe('The same, in cents'),
  http: z
    .union([Route, z.literal(false)])
    .optional()
    .describe('Such as POST /deals/{id}/win'),
  status: z.int().min(200).max(299).optional(),
  body: FieldName.optional().describe("The key under which a request's body holds the arguments"),
  reply: Value.optional().describe('The result: by default $record, or {data: $items, next_cursor: $next} for a list'),
  backstage: z.boolean().optional().describe("Only the world's seed and events can do it"),
})
export type ProfiledOperation = z.output<typeof Operation>

export const Profile = z.strictObject({
  $schema: z.string().optional(),
  service: ServiceName.describe('Its name, with which its actions begin'),
  description: Prose.optional(),
  fidelity: z
    .enum(['profiled', 'drafted'])
    .optional()
    .describe('drafted if a model wrote it and nobody has reviewed it'),
  base: z.string().max(200).optional().describe('What every path begins with, such as /v1'),
  tokenHeader: z
    .string()
    .regex(/^[\w-]{1,64}$/, 'expected a name such as X-API-Key')
    .optional()
    .describe('Where it takes a token, beside Authorization'),
  nulls: z.boolean().optional().describe('If false, a field with no value is left out unless it is nullable'),
  idempotent: z.boolean().optional().describe('Its writes take an idempotency key'),
  paging: Paging.optional().describe('By default {size: limit, cursor: cursor}'),
  errors: Value.optional().describe('The body of an error, from $status, $code, $message and $param'),
  entities: named(EntityName, Entity, MAX_ENTITIES),
  operations: named(OperationName, Operation, MAX_OPERATIONS).optional(),
  seed: z
    .array(Step.extend({ each: Kind.optional().describe('Does it as each such person') }))
    .max(10_000)
    .optional()
    .describe("Its history: its own operations, named without the service's name"),
})
export type Profile = z.output<typeof Profile>

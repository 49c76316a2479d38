// Changes to the properties of a data source.

import * as z from 'zod'
import { type Api, codedIds, failure, uuids } from '../kit/index.ts'
import { Fields, HUES, invalid, NotionId, parsed, typed } from './arguments.ts'
import { matching, type Option } from './options.ts'
import { FAMILIES, type Property, type PropertyType, propertyCalled } from './properties.ts'
import { type Source, Sources } from './records.ts'

const [MOST_PROPERTIES, MOST_OPTIONS] = [500, 1000]
const UNSUPPORTED = ['formula', 'rollup', 'button', 'location', 'place', 'verification', 'last_visited_time']
const STATUSES = [
  { name: 'Not started', color: 'default' },
  { name: 'In progress', color: 'blue' },
  { name: 'Done', color: 'green' },
] as const
const [propertyId, optionId] = [codedIds('', 6, undefined, 'notion.Property'), uuids('notion.Option')]

export const Schema = Fields.describe(
  'By name, such as {"Name": {"title": {}}, "Stage": {"select": {"options": [{"name": "Idea"}]}}, "Due": {"date": {}}}',
)

export const Choice = z
  .strictObject({
    id: z.string().max(100).optional(),
    name: z
      .string()
      .min(1)
      .max(100)
      .regex(/^[^,]*$/, 'commas are not allowed in an option')
      .optional(),
    color: z.enum(HUES).optional(),
    description: z.string().max(280).nullish(),
  })
  .refine(({ id, name }) => id ?? name, 'expected a name or an id')
export type Choice = z.output<typeof Choice>

const Naming = z.object({
  name: z
    .string()
    .min(1)
    .max(200)
    .refine(name => name !== '__proto__', 'this name is reserved')
    .optional(),
  description: z.string().max(280).nullish(),
})
const Options = z.object({ options: z.array(Choice).max(100).optional() })
const Relation = z.object({ data_source_id: NotionId, dual_property: z.unknown().optional() })

/** A schema while it is being changed. */
export class SchemaDraft {
  properties: readonly Property[]
  made: number

  constructor({ properties, made }: Pick<Source, 'properties' | 'made'> = { properties: [], made: 0 }) {
    this.properties = properties
    this.made = made
  }

  /** What to store. */
  get fields(): Pick<Source, 'properties' | 'made'> {
    return { properties: this.properties, made: this.made }
  }

  /** The id of an option. A select gains one that it lacks, and a status does not. */
  choose(key: string, choice: Choice): string {
    const property = this.properties.find(({ id }) => id === key) as Property
    const { options = [] } = property.config
    const found = matching(options, choice)
    if (found) return found.id
    if (property.type === 'status' || choice.name === undefined) throw unknownOption(property, choice.name ?? choice.id)
    if (options.length >= MOST_OPTIONS) throw invalid(`${property.name} cannot have more than ${MOST_OPTIONS} options.`)
    const added = this.#option(choice)
    this.#put({ ...property, config: { options: [...options, added] } })
    return added.id
  }

  /** Each is a new property, a change to one, or null to remove one. */
  apply(api: Api, changes: Readonly<Record<string, unknown>>): this {
    if (Object.keys(changes).length > MOST_PROPERTIES) throw tooMany()
    for (const [key, change] of Object.entries(changes)) {
      const old = propertyCalled(this.properties, key)
      if (change !== null) this.#put(this.#changed(api, key, old, change))
      else if (old?.type === 'title') throw invalid('Cannot delete the title property.')
      else this.properties = this.properties.filter(property => property !== old)
    }
    const { properties } = this
    if (properties.length > MOST_PROPERTIES) throw tooMany()
    if (new Set(properties.map(({ name }) => name)).size < properties.length)
      throw invalid('Two properties cannot have the same name.')
    if (!properties.some(({ type }) => type === 'title'))
      throw invalid('Title is not provided: one property must be a title.')
    return this
  }

  #put(property: Property): void {
    const at = this.properties.findIndex(({ id }) => id === property.id)
    this.properties =
      at < 0 ? [...this.properties, property] : this.properties.map((old, place) => (place === at ? property : old))
  }

  #changed(api: Api, key: string, old: Property | undefined, change: unknown): Property {
    const where = `body.properties.${key}`
    const { name = old?.name ?? key, description = old?.description ?? null } = parsed(Naming, change, where)
    const beside = ['id', 'name', 'description']
    if (old && Object.keys(change as object).every(key => beside.includes(key))) return { ...old, name, description }
    const [type, config] = typed(change, where, beside) as [PropertyType, unknown]
    if (UNSUPPORTED.includes(type)) throw failure('unsupported', `${type} properties are not supported`)
    if (!Object.hasOwn(FAMILIES, type))
      throw invalid(`${where}: a type is one of ${Object.keys(FAMILIES).join(', ')}, and not ${type}`)
    if (old && old.type !== type) throw failure('unsupported', `changing the type of ${old.name} is not supported`)
    if (!old && type === 'title' && this.properties.some(({ id }) => id === 'title'))
      throw invalid('Cannot create new title property.')
    const id = old?.id ?? (type === 'title' ? type : propertyId(++this.made))
    return { id, name, type, description, config: this.#config(api, type, old, config, `${where}.${type}`) }
  }

  #config(api: Api, type: PropertyType, old: Property | undefined, given: unknown, where: string): object {
    if (type === 'number') return parsed(z.strictObject({ format: z.string().max(40).default('number') }), given, where)
    if (type === 'unique_id')
      return parsed(z.strictObject({ prefix: z.string().max(20).nullable().default(null) }), given, where)
    if (type === 'relation') {
      const { data_source_id, dual_property } = parsed(Relation, given, where)
      if (dual_property) throw failure('unsupported', 'two-way relations are not supported; use single_property')
      if (old && old.config.data_source_id !== data_source_id)
        throw failure('unsupported', "changing a relation's target is not supported")
      const database_id = api.get(Sources, data_source_id).parent.id
      return { database_id, data_source_id, type: 'single_property', single_property: {} }
    }
    if (type !== 'select' && type !== 'multi_select' && type !== 'status')
      return parsed(z.strictObject({}), given, where)
    const before = old?.config.options
    const { options: wanted = before ?? [] } = parsed(Options, given, where)
    const choices: readonly Choice[] = type === 'status' && wanted.length === 0 ? STATUSES : (wanted as Choice[])
    const options = choices.map(choice => this.#option(choice, matching(before ?? [], choice)))
    if (new Set(options.map(({ name }) => name.toLowerCase())).size < options.length)
      throw invalid(`${where}: two options have the same name.`)
    return { options }
  }

  #option(choice: Choice, old?: Option): Option {
    const { name = old?.name, description = old?.description ?? null } = choice
    if (name === undefined) throw invalid(`There is no option with the id ${choice.id}.`)
    const id = old?.id ?? optionId(++this.made)
    return { id, name, color: choice.color ?? old?.color ?? HUES[this.made % HUES.length], description }
  }
}

function tooMany(): Error {
  return invalid(`A data source cannot have more than ${MOST_PROPERTIES} properties.`)
}

export function unknownOption({ type, name, config: { options = [] } }: Property, wanted: string | undefined): Error {
  const names = options.map(option => JSON.stringify(option.name)).join(', ')
  return invalid(`${type} option "${wanted}" not found for property "${name}". Available options: ${names}.`)
}

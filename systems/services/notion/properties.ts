// A data source's properties, and the values that a page has for them.

import type { WorldView } from 'tickworld'
import { own } from '../../common/data.ts'
import { isoMillis } from '../kit/index.ts'
import { invalid } from './arguments.ts'
import { matching, type Option } from './options.ts'
import type { Page } from './records.ts'
import { Users } from './users.ts'

/** Each type, with the family by which it is filtered and sorted. */
export const FAMILIES = {
  title: 'text',
  rich_text: 'text',
  url: 'text',
  email: 'text',
  phone_number: 'text',
  number: 'number',
  unique_id: 'number',
  checkbox: 'checkbox',
  select: 'choice',
  status: 'choice',
  multi_select: 'list',
  people: 'list',
  created_by: 'list',
  last_edited_by: 'list',
  relation: 'list',
  files: 'files',
  date: 'date',
  created_time: 'date',
  last_edited_time: 'date',
} as const
export type PropertyType = keyof typeof FAMILIES

export interface Property {
  readonly id: string
  readonly name: string
  readonly type: PropertyType
  readonly description: string | null
  readonly config: {
    readonly options?: readonly Option[]
    readonly data_source_id?: string
    readonly prefix?: string | null
  }
}

export const TITLE: Property = { id: 'title', name: 'title', type: 'title', description: null, config: {} }

export function propertyCalled(schema: readonly Property[], key: string): Property | undefined {
  return schema.find(({ name }) => name === key) ?? schema.find(({ id }) => id === key)
}

export function requiredProperty(schema: readonly Property[], key: string, words = 'property'): Property {
  const property = propertyCalled(schema, key)
  if (property) return property
  throw invalid(
    `Could not find ${words} with name or id: ${key}. The properties are ${schema.map(({ name }) => name).join(', ')}.`,
  )
}

/** The first status is to do, the last is complete, and all between are in progress. */
function groupsOf(options: readonly Option[]): object[] {
  const ids = options.map(({ id }) => id)
  return [
    { id: 'to-do', name: 'To-do', color: 'gray', option_ids: ids.slice(0, 1) },
    { id: 'in-progress', name: 'In progress', color: 'blue', option_ids: ids.slice(1, -1) },
    { id: 'complete', name: 'Complete', color: 'green', option_ids: ids.slice(1).slice(-1) },
  ]
}

export function shownProperty({ config, ...property }: Property): object {
  const { type } = property
  return { ...property, [type]: type === 'status' ? { ...config, groups: groupsOf(config.options ?? []) } : config }
}

/** Options, users and related pages are ids. An option that the schema has lost is gone from every page. */
export function storedValue({ id, type, config: { options = [] } }: Property, page: Page): unknown {
  const value = own(page.values, id)
  const exists = (chosen: unknown): boolean => matching(options, { id: chosen as string }) !== undefined
  switch (type) {
    case 'title':
      return page.title
    case 'unique_id':
      return page.number
    case 'created_by':
    case 'last_edited_by':
      return [type === 'created_by' ? page.creator : page.editor]
    case 'created_time':
    case 'last_edited_time':
      return { start: isoMillis(type === 'created_time' ? page.created : page.edited) }
    case 'select':
      return exists(value) ? value : null
    case 'status':
      return exists(value) ? value : options[0].id
    case 'multi_select':
      return ((value ?? []) as string[]).filter(exists)
    case 'checkbox':
      return value ?? false
    default:
      return value ?? (['rich_text', 'people', 'relation', 'files'].includes(type) ? [] : null)
  }
}

function contentOf(world: WorldView, { type, config }: Property, value: unknown): unknown {
  const option = (chosen: unknown): object | null => {
    const { id, name, color } = matching(config.options ?? [], { id: chosen as string }) ?? {}
    return id ? { id, name, color } : null
  }
  const user = (id: string): object => Users.present(world, Users.get(world, id))
  const ids = value as string[]
  switch (type) {
    case 'select':
    case 'status':
      return option(value)
    case 'multi_select':
      return ids.map(option)
    case 'people':
      return ids.map(user)
    case 'created_by':
    case 'last_edited_by':
      return user(ids[0])
    case 'relation':
      return ids.map(id => ({ id }))
    case 'unique_id':
      return { prefix: config.prefix, number: value }
    case 'created_time':
    case 'last_edited_time':
      return (value as { start: string }).start
    default:
      return value
  }
}

export function shownValue(world: WorldView, property: Property, page: Page): Record<string, unknown> {
  const { id, type } = property
  const content = contentOf(world, property, storedValue(property, page))
  return { id, type, [type]: content, ...(type === 'relation' && { has_more: false }) }
}

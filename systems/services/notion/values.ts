// What a caller writes into a page, checked and put in the form in which it is kept.

import * as z from 'zod'
import {
  type Api,
  datePart,
  failure,
  hasTime,
  MomentText,
  momentAtWall,
  momentOf,
  zoned,
  zoneNamed,
} from '../kit/index.ts'
import { External, Fields, invalid, NotionId, parsed, typed, Url } from './arguments.ts'
import { type Property, propertyCalled } from './properties.ts'
import { Pages, SITE } from './records.ts'
import { LONGEST_RUN, PLAIN, plainText, type RichText, Runs } from './rich-text.ts'
import { Choice, type SchemaDraft } from './schema.ts'
import { Users } from './users.ts'

export const Values = Fields.describe(
  'By property name, each under its type, such as {"Name": {"title": [{"text": {"content": "Plan"}}]}, "Stage": {"select": {"name": "Idea"}}, "Due": {"date": {"start": "2030-01-07"}}, "Owner": {"people": [{"id": "..."}]}}',
)

const Dates = z
  .strictObject({ start: MomentText, end: MomentText.nullish(), time_zone: z.string().max(64).nullish() })
  .nullable()
const References = z.array(z.object({ id: NotionId })).max(100)

const PLAIN_VALUES: Partial<Record<Property['type'], z.ZodType>> = {
  number: z.number().nullable(),
  checkbox: z.boolean(),
  url: Url.min(1).nullable(),
  email: z.string().min(1).max(200).nullable(),
  phone_number: z.string().min(1).max(200).nullable(),
  files: z.array(External.extend({ name: z.string().min(1).max(100) })).max(100),
}

function mentionOf(
  api: Api,
  { user, page }: NonNullable<Runs[number]['mention']>,
): { plain_text: string; mention: object; href?: string } {
  if (user) {
    const found = api.get(Users, user.id)
    return { mention: { type: 'user', user: { object: 'user', id: found.id } }, plain_text: `@${found.name}` }
  }
  if (!page) throw failure('unsupported', 'only users and pages can be mentioned')
  // Titles can mention pages too, so whole ones would grow a hundredfold at each step.
  const plain_text = plainText(api.get(Pages, page.id).title).slice(0, LONGEST_RUN) || 'Untitled'
  return { mention: { type: 'page', page }, plain_text, href: `${SITE}/${page.id.replaceAll('-', '')}` }
}

export function richText(api: Api, runs: Runs): RichText {
  return runs.map(({ text, mention, equation, annotations = PLAIN }) => {
    if (mention) return { type: 'mention', annotations, href: null, ...mentionOf(api, mention) }
    if (!text) return { type: 'equation', equation, annotations, plain_text: equation?.expression ?? '', href: null }
    const { content, link = null } = text
    return { type: 'text', text: { content, link }, annotations, plain_text: content, href: link?.url ?? null }
  })
}

/** A date stays as it is. A time gains its milliseconds and its offset, which a `time_zone` gives if there is one. */
function written(text: string, zone: string | null | undefined): string {
  const [, hours, minutes] = (hasTime(text) && /([+-]\d\d):?(\d\d)$/.exec(text)) || []
  if (zone && (!hasTime(text) || hours)) throw invalid('A date with a time_zone must have a time, and no offset.')
  if (!hasTime(text)) return text
  const named = zoneNamed(zone ?? 'UTC')
  const local = hours
    ? `${datePart(text)}T${`${text.slice(11).split(/[.+-]/)[0]}:00`.slice(0, 8)}${hours}:${minutes}`
    : zoned(momentAtWall(momentOf(text) as number, named), named)
  return `${local.slice(0, 19)}.000${local.slice(19).replace('Z', '+00:00')}`
}

function datesOf(given: z.output<typeof Dates>): object | null {
  if (!given) return null
  const [start, end] = [given.start, given.end].map(text => (text ? written(text, given.time_zone) : null))
  if (start && end && (momentOf(end) as number) < (momentOf(start) as number))
    throw invalid('Invalid date range: start date must be before end date.')
  return { start, end, time_zone: null }
}

function relatedPage(api: Api, { name, config }: Property, id: string): string {
  if (api.get(Pages, id).parent.id === config.data_source_id) return id
  throw invalid(`The page ${id} is not in the data source to which ${name} relates.`)
}

function kept(api: Api, schema: SchemaDraft, property: Property, content: unknown): unknown {
  const { id, name, type } = property
  const read = <Schema extends z.ZodType>(shape: Schema): z.output<Schema> =>
    parsed(shape, content, `body.properties.${name}.${type}`)
  const distinct = (ids: string[]): string[] => [...new Set(ids)]
  switch (type) {
    case 'title':
    case 'rich_text':
      return richText(api, read(Runs))
    case 'select':
    case 'status':
      return content === null ? null : schema.choose(id, read(Choice))
    case 'multi_select':
      return distinct(read(z.array(Choice).max(100)).map(choice => schema.choose(id, choice)))
    case 'date':
      return datesOf(read(Dates))
    case 'people':
      return distinct(read(References).map(user => api.get(Users, user.id).id))
    case 'relation':
      return distinct(read(References).map(page => relatedPage(api, property, page.id)))
  }
  const shape = PLAIN_VALUES[type]
  if (shape) return read(shape)
  throw invalid(`${name} is a ${type} property, which Notion sets and a caller cannot.`)
}

/** By the property's id. New options go into `schema`. */
export function valuesFrom(
  api: Api,
  schema: SchemaDraft,
  given: Readonly<Record<string, unknown>>,
): Record<string, unknown> {
  const entries = Object.entries(given).map(([key, value]) => {
    const property = propertyCalled(schema.properties, key)
    if (!property) throw invalid(`${key} is not a property that exists.`)
    const isBare = Array.isArray(value) && (property.type === 'title' || property.type === 'rich_text')
    const [type, content] = isBare ? [property.type, value] : typed(value, `body.properties.${key}`, ['id', 'has_more'])
    if (type !== property.type) throw invalid(`${property.name} is expected to be ${property.type}.`)
    return [property.id, kept(api, schema, property, content)]
  })
  return Object.fromEntries(entries)
}

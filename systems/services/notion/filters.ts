// A query's filter, checked against the schema once and turned into a test of a page.

import * as z from 'zod'
import { own } from '../../common/data.ts'
import { type Api, DAY, isoDate, lowerCased, momentOf, monthsAfter, weekdayOf } from '../kit/index.ts'
import { Fields, invalid, NotionId, parsed, typed } from './arguments.ts'
import { FAMILIES, type Property, requiredProperty, storedValue, TITLE } from './properties.ts'
import type { Page } from './records.ts'
import { plainText, type RichText } from './rich-text.ts'
import { matching, unknownOption } from './schema.ts'
import { userOf } from './users.ts'

type Test<Value> = (value: Value) => boolean
/** From a condition's argument to its test, which is never given an empty value. */
type Condition = (
  read: <Schema extends z.ZodType>(schema: Schema) => z.output<Schema>,
  property: Property,
  api: Api,
) => Test<never>

const [DEEPEST_GROUP, MOST_PARTS] = [2, 200]
const Group = z.array(z.unknown()).max(100)
const Words = z.string().max(2000)
const Names = z.union([Words, z.array(Words).max(100)])
export const Timestamp = z.enum(['created_time', 'last_edited_time'])

/** Each is true where its opposite is not, and so of an empty value. */
const OPPOSITES: Readonly<Record<string, string>> = { does_not_equal: 'equals', does_not_contain: 'contains' }
/** A filter of one type also suits those that hold the same. */
const ALSO_SUITS: Readonly<Record<string, readonly string[]>> = {
  rich_text: ['title', 'url', 'email', 'phone_number'],
  title: ['rich_text'],
  date: ['created_time', 'last_edited_time'],
  people: ['created_by', 'last_edited_by'],
}

/** Text, a number, a truth, an id, a list, or the start of a date as it is written. Null if it is empty. */
export function comparable(property: Property, page: Page): unknown {
  const value = storedValue(property, page)
  if (property.type === 'title' || property.type === 'rich_text') return plainText(value as RichText) || null
  if (Array.isArray(value)) return value.length > 0 ? value : null
  return FAMILIES[property.type] === 'date' ? ((value as { start: string } | null)?.start ?? null) : value
}

export function timestampProperty(type: z.output<typeof Timestamp>): Property {
  return { ...TITLE, id: type, name: type, type }
}

function ofText(holds: (text: string, part: string) => boolean): Condition {
  return read => {
    const part = read(Words).toLowerCase()
    return (text: string) => holds(lowerCased(text), part)
  }
}

function ofValue<Value>(schema: z.ZodType<Value>, holds: (found: Value, given: Value) => boolean): Condition {
  return read => {
    const given = read(schema)
    return (found: Value) => holds(found, given)
  }
}

/** For options, users and pages: whether any that are named are there. */
const hasAny: Condition = (read, property, api) => {
  const { options } = property.config
  const optionId = (name: string): string => {
    const option = matching(options ?? [], { name })
    if (option) return option.id
    throw unknownOption(property, name)
  }
  const Other =
    property.type === 'relation' ? NotionId : z.union([z.literal('me').transform(() => userOf(api)), NotionId])
  const ids = options ? [read(Names)].flat().map(optionId) : [read(Other)]
  return (found: string | string[]) => ids.some(id => (typeof found === 'string' ? found === id : found.includes(id)))
}

const RELATIVE: Readonly<Record<string, readonly [months: number, days: number]>> = {
  today: [0, 0],
  tomorrow: [0, 1],
  yesterday: [0, -1],
  one_week_ago: [0, -7],
  one_week_from_now: [0, 7],
  one_month_ago: [-1, 0],
  one_month_from_now: [1, 0],
}
const When = Words.refine(text => own(RELATIVE, text) ?? momentOf(text) !== undefined, 'expected a valid ISO 8601 date')

function dayFrom(now: number, [months, days]: readonly [number, number]): string {
  return isoDate(monthsAfter(now, months) + days * DAY)
}

/** With no time it compares days, and with one, moments. */
function ofDate(holds: (later: number) => boolean): Condition {
  return (read, _, { now }) => {
    const given = read(When)
    const relative = own(RELATIVE, given)
    const text = relative ? dayFrom(now, relative) : given
    const [moment, length] = [momentOf(text) as number, text.length > 10 ? undefined : 10]
    return (start: string) => holds((momentOf(start.slice(0, length)) as number) - moment)
  }
}

function within(span: (now: number) => readonly (readonly [number, number])[]): Condition {
  return (read, _, { now }) => {
    read(z.strictObject({}))
    const [first, last] = span(now)
      .map(shift => dayFrom(now, shift))
      .sort()
    return (start: string) => start.slice(0, 10) >= first && start.slice(0, 10) <= last
  }
}

const fromToday = (months: number, days: number): Condition => within(() => [RELATIVE.today, [months, days]])

const CONDITIONS: Readonly<Record<(typeof FAMILIES)[keyof typeof FAMILIES], Readonly<Record<string, Condition>>>> = {
  text: {
    equals: ofValue(Words, (found, given) => found === given),
    contains: ofText((text, part) => text.includes(part)),
    starts_with: ofText((text, part) => text.startsWith(part)),
    ends_with: ofText((text, part) => text.endsWith(part)),
  },
  number: {
    equals: ofValue(z.number(), (found, given) => found === given),
    greater_than: ofValue(z.number(), (found, given) => found > given),
    less_than: ofValue(z.number(), (found, given) => found < given),
    greater_than_or_equal_to: ofValue(z.number(), (found, given) => found >= given),
    less_than_or_equal_to: ofValue(z.number(), (found, given) => found <= given),
  },
  checkbox: { equals: ofValue(z.boolean(), (found, given) => found === given) },
  choice: { equals: hasAny },
  list: { contains: hasAny },
  files: {},
  date: {
    equals: ofDate(later => later === 0),
    before: ofDate(later => later < 0),
    after: ofDate(later => later > 0),
    on_or_before: ofDate(later => later <= 0),
    on_or_after: ofDate(later => later >= 0),
    this_week: within(now => [1, 7].map(weekday => [0, weekday - weekdayOf(now)])),
    past_week: fromToday(0, -7),
    past_month: fromToday(-1, 0),
    past_year: fromToday(-12, 0),
    next_week: fromToday(0, 7),
    next_month: fromToday(1, 0),
    next_year: fromToday(12, 0),
  },
}

function conditionOf(api: Api, property: Property, given: unknown, where: string): Test<unknown> {
  const [name, argument] = typed(given, where, [])
  const read: Parameters<Condition>[0] = schema => parsed(schema, argument, `${where}.${name}`)
  const family = FAMILIES[property.type]
  if ((name === 'is_empty' || name === 'is_not_empty') && family !== 'checkbox' && read(z.literal(true)))
    return value => (value === null) === (name === 'is_empty')
  const opposite = family === 'date' ? undefined : own(OPPOSITES, name)
  const condition = own(CONDITIONS[family], opposite ?? name)
  if (!condition)
    throw invalid(`body failed validation: ${where}.${name} is not a condition that a ${property.type} property has`)
  const holds = condition(read, property, api)
  return value => (value !== null && holds(value as never)) === (opposite === undefined)
}

/** A filter's test is given the values of these properties, so that each is worked out once for a page. */
interface Reads {
  readonly properties: Property[]
  parts: number
}

function testOf(
  api: Api,
  schema: readonly Property[],
  reads: Reads,
  given: unknown,
  where: string,
  depth: number,
): Test<readonly unknown[]> {
  if (depth > 0 && ++reads.parts > MOST_PARTS)
    throw invalid(`body failed validation: a filter has at most ${MOST_PARTS} conditions and groups in all`)
  const [type, content] = typed(given, where, ['property', 'timestamp'])
  if (type === 'and' || type === 'or') {
    if (depth === DEEPEST_GROUP)
      throw invalid(`body failed validation: ${where}: "and" and "or" nest at most ${DEEPEST_GROUP} levels deep`)
    const tests = parsed(Group, content, `${where}.${type}`).map((inner, at) =>
      testOf(api, schema, reads, inner, `${where}.${type}[${at}]`, depth + 1),
    )
    return values =>
      type === 'and' ? tests.every(test => test(values)) : tests.length === 0 || tests.some(test => test(values))
  }
  const { property: key, timestamp } = parsed(Fields, given, where)
  const property = timestamp
    ? timestampProperty(parsed(Timestamp, timestamp, `${where}.timestamp`))
    : requiredProperty(schema, parsed(Words, key, `${where}.property`))
  if (type !== property.type && !own(ALSO_SUITS, type)?.includes(property.type))
    throw invalid(
      `The property type in the database does not match the property type of the filter provided: database property ${property.type} does not match filter ${type}`,
    )
  const holds = conditionOf(api, property, content, `${where}.${type}`)
  const known = reads.properties.findIndex(({ id }) => id === property.id)
  const at = known < 0 ? reads.properties.push(property) - 1 : known
  return values => holds(values[at])
}

export function filterOf(api: Api, schema: readonly Property[], given: unknown): Test<Page> {
  const reads: Reads = { properties: [], parts: 0 }
  const test = testOf(api, schema, reads, given, 'body.filter', 0)
  return page => test(reads.properties.map(property => comparable(property, page)))
}

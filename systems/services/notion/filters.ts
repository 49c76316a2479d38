// A query's filter, checked against the schema once and turned into a test of a page.

import * as z from 'zod'
import { own } from '../../common/data.ts'
import { type Api, DAY, datePart, hasTime, momentOf, monthsAfter, timeOfDay, weekdayOf } from '../kit/index.ts'
import { Fields, invalid, NotionId, parsed, typed } from './arguments.ts'
import { type Effort, STEPS_TO_READ, stepsToSearch } from './effort.ts'
import { matching } from './options.ts'
import { FAMILIES, type Property, requiredProperty, storedValue, TITLE } from './properties.ts'
import type { Page } from './records.ts'
import { plainText, type RichText } from './rich-text.ts'
import { unknownOption } from './schema.ts'
import { userOf } from './users.ts'

type Test<Value> = (value: Value) => boolean
/** From a condition's argument to its test, which is never given an empty value. */
type Condition = (
  read: <Schema extends z.ZodType>(schema: Schema) => z.output<Schema>,
  property: Property,
  query: { readonly api: Api; readonly effort: Effort },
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

export interface Text {
  readonly exact: string
  readonly folded: string
}

/** Of a date's start. `day` is the midnight, in UTC, of the date that it is written with. */
export interface Start {
  readonly moment: number
  readonly day: number
}

function startAt(moment: number): Start {
  return { moment, day: moment - timeOfDay(moment) }
}

/** A `Text`, a `Start`, a number, a truth, an id or a list. Null if it is empty. */
export function comparable(property: Property, page: Page): unknown {
  if (property.type === 'created_time') return startAt(page.created)
  if (property.type === 'last_edited_time') return startAt(page.edited)
  const value = storedValue(property, page)
  const family = FAMILIES[property.type]
  if (value === null || (Array.isArray(value) && value.length === 0)) return null
  if (family === 'text') {
    const exact = typeof value === 'string' ? value : plainText(value as RichText)
    return exact === '' ? null : { exact, folded: exact.toLowerCase() }
  }
  if (family !== 'date') return value
  const { start } = value as { start: string }
  const moment = momentOf(start)
  return { moment, day: hasTime(start) ? momentOf(datePart(start)) : moment }
}

export function timestampProperty(type: z.output<typeof Timestamp>): Property {
  return { ...TITLE, id: type, name: type, type }
}

function ofText(holds: (text: string, part: string, effort: Effort) => boolean): Condition {
  return (read, _, { effort }) => {
    const part = read(Words).toLowerCase()
    return ({ folded }: Text) => holds(folded, part, effort)
  }
}

function ofValue<Value>(schema: z.ZodType<Value>, holds: (found: Value, given: Value) => boolean): Condition {
  return read => {
    const given = read(schema)
    return (found: Value) => holds(found, given)
  }
}

/** For options, users and pages: whether any that are named are there. */
const hasAny: Condition = (read, property, { api }) => {
  const { options } = property.config
  const optionId = (name: string): string => {
    const option = matching(options ?? [], { name })
    if (option) return option.id
    throw unknownOption(property, name)
  }
  const Other =
    property.type === 'relation' ? NotionId : z.union([z.literal('me').transform(() => userOf(api)), NotionId])
  const ids = new Set(options ? [read(Names)].flat().map(optionId) : [read(Other)])
  return (found: string | string[]) => (typeof found === 'string' ? ids.has(found) : found.some(id => ids.has(id)))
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

function dayFrom(now: number, [months, days]: readonly [number, number]): number {
  return monthsAfter(now - timeOfDay(now), months) + days * DAY
}

/** With no time it compares days, and with one, moments. */
function ofDate(holds: (later: number) => boolean): Condition {
  return (read, _, { api: { now } }) => {
    const given = read(When)
    const relative = own(RELATIVE, given)
    const moment = relative ? dayFrom(now, relative) : (momentOf(given) as number)
    const key = relative || !hasTime(given) ? 'day' : 'moment'
    return (start: Start) => holds(start[key] - moment)
  }
}

function within(span: (now: number) => readonly (readonly [number, number])[]): Condition {
  return (read, _, { api: { now } }) => {
    read(z.strictObject({}))
    const [first, last] = span(now)
      .map(shift => dayFrom(now, shift))
      .sort((a, b) => a - b)
    return ({ day }: Start) => day >= first && day <= last
  }
}

const fromToday = (months: number, days: number): Condition => within(() => [RELATIVE.today, [months, days]])

const CONDITIONS: Readonly<Record<(typeof FAMILIES)[keyof typeof FAMILIES], Readonly<Record<string, Condition>>>> = {
  text: {
    equals(read) {
      const given = read(Words)
      return ({ exact }: Text) => exact === given
    },
    contains: ofText((text, part, effort) => {
      effort.spend(stepsToSearch(text, part))
      return text.includes(part)
    }),
    // On a long part, these are far quicker than startsWith and endsWith.
    starts_with: ofText((text, part) => text.slice(0, part.length) === part),
    ends_with: ofText((text, part) => text.slice(text.length - part.length) === part),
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

/** One query's filter. */
export class Filter {
  /** Its test is given the values of these, so that each is worked out once for a page. */
  readonly #properties: Property[] = []
  readonly #test: Test<readonly unknown[]>
  #parts = 0

  constructor(
    readonly api: Api,
    readonly schema: readonly Property[],
    readonly effort: Effort,
    given: unknown,
  ) {
    this.#test = this.#part(given, 'body.filter', 0)
  }

  passes(page: Page): boolean {
    this.effort.spend(this.#properties.length * STEPS_TO_READ)
    return this.#test(this.#properties.map(property => comparable(property, page)))
  }

  #part(given: unknown, where: string, depth: number): Test<readonly unknown[]> {
    if (depth > 0 && ++this.#parts > MOST_PARTS)
      throw invalid(`body failed validation: a filter has at most ${MOST_PARTS} conditions and groups in all`)
    const [type, content] = typed(given, where, ['property', 'timestamp'])
    if (type === 'and' || type === 'or') {
      if (depth === DEEPEST_GROUP)
        throw invalid(`body failed validation: ${where}: "and" and "or" nest at most ${DEEPEST_GROUP} levels deep`)
      const tests = parsed(Group, content, `${where}.${type}`).map((inner, at) =>
        this.#part(inner, `${where}.${type}[${at}]`, depth + 1),
      )
      return values =>
        type === 'and' ? tests.every(test => test(values)) : tests.length === 0 || tests.some(test => test(values))
    }
    const { property: key, timestamp } = parsed(Fields, given, where)
    const property = timestamp
      ? timestampProperty(parsed(Timestamp, timestamp, `${where}.timestamp`))
      : requiredProperty(this.schema, parsed(Words, key, `${where}.property`))
    if (type !== property.type && !own(ALSO_SUITS, type)?.includes(property.type))
      throw invalid(
        `The property type in the database does not match the property type of the filter provided: database property ${property.type} does not match filter ${type}`,
      )
    const holds = this.#condition(property, content, `${where}.${type}`)
    const known = this.#properties.findIndex(({ id }) => id === property.id)
    const at = known < 0 ? this.#properties.push(property) - 1 : known
    return ({ [at]: value }) => {
      this.effort.spend(Array.isArray(value) ? value.length : 1)
      return holds(value)
    }
  }

  #condition(property: Property, given: unknown, where: string): Test<unknown> {
    const [name, argument] = typed(given, where, [])
    const read: Parameters<Condition>[0] = schema => parsed(schema, argument, `${where}.${name}`)
    const family = FAMILIES[property.type]
    if ((name === 'is_empty' || name === 'is_not_empty') && family !== 'checkbox' && read(z.literal(true)))
      return value => (value === null) === (name === 'is_empty')
    const opposite = family === 'date' ? undefined : own(OPPOSITES, name)
    const condition = own(CONDITIONS[family], opposite ?? name)
    if (!condition)
      throw invalid(`body failed validation: ${where}.${name} is not a condition that a ${property.type} property has`)
    const holds = condition(read, property, this)
    return value => (value !== null && holds(value as never)) === (opposite === undefined)
  }
}

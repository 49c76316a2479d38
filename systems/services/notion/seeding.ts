// A world writes plain values and Markdown, which become what Notion's own operations take.

import * as z from 'zod'
import { own } from '../../common/data.ts'
import { type Api, operation, personCalled } from '../kit/index.ts'
import { Fields, invalid, NotionId } from './arguments.ts'
import { createDatabase } from './databases.ts'
import { createPage, parentFrom, updatePage } from './pages.ts'
import { FAMILIES, type Property, requiredProperty } from './properties.ts'
import { Databases, type Page, Pages, type Parent, schemaOf, sourcesOf } from './records.ts'
import { runsOf } from './rich-text.ts'
import { userOf } from './users.ts'

const Title = z.string().max(2000)
const Markdown = z
  .string()
  .max(200_000)
  .default('')
  .describe('Headings, lists, to-dos, quotes, rules, code and paragraphs')
const Row = Fields.describe(
  'Plain values by property name: text, a number, an option, a date, or a list of options, people or pages',
)
const Names = z.array(z.string())
const Kind = z.union([
  z.enum(Object.keys(FAMILIES)),
  z.strictObject({ select: Names }),
  z.strictObject({ multi_select: Names }),
  z.strictObject({ status: Names }),
  z.strictObject({ relation: NotionId.describe('A database') }),
])

const MARKS: readonly (readonly [mark: RegExp, type: string, more?: object])[] = [
  [/^# /, 'heading_1'],
  [/^## /, 'heading_2'],
  [/^#{3,6} /, 'heading_3'],
  [/^[-*] \[ \] /, 'to_do'],
  [/^[-*] \[x\] /i, 'to_do', { checked: true }],
  [/^[-*] /, 'bulleted_list_item'],
  [/^\d+\. /, 'numbered_list_item'],
  [/^> /, 'quote'],
]

/** Each line outside a fence of code is a block. */
function blocksOf(markdown: string): Record<string, unknown>[] {
  return markdown.split(/^```/m).flatMap((part, at): Record<string, unknown>[] => {
    const [first, ...lines] = part.split(/\r?\n/)
    if (at % 2 === 1)
      return [{ code: { language: first.trim() || 'plain text', rich_text: runsOf(lines.join('\n').trimEnd()) } }]
    return [first, ...lines]
      .map(line => line.trim())
      .filter(Boolean)
      .map(line => {
        const [mark = /^/, type = 'paragraph', more] = MARKS.find(([mark]) => mark.test(line)) ?? []
        return line === '---' ? { divider: {} } : { [type]: { rich_text: runsOf(line.replace(mark, '')), ...more } }
      })
  })
}

function spelledOut(api: Api, { type }: Property, value: unknown): unknown {
  const list = value === null ? [] : [value].flat().map(String)
  const user = (called: string): { id: string } => {
    const person = personCalled(api.world, called)
    if (person) return { id: userOf(api, person) }
    throw invalid(`there is no person ${JSON.stringify(called)}`)
  }
  const options = list.map(name => ({ name }))
  const spellings: Record<string, () => unknown> = {
    title: () => runsOf(list.join('')),
    rich_text: () => runsOf(list.join('')),
    select: () => options[0] ?? null,
    status: () => options[0] ?? null,
    multi_select: () => options,
    people: () => list.map(user),
    relation: () => list.map(id => ({ id })),
    files: () => list.map(url => ({ name: url.slice(-100), external: { url } })),
    date: () => (list.length > 0 ? { start: list[0], end: list[1] } : null),
  }
  return (own(spellings, type) ?? (() => value))()
}

function propertiesOf(api: Api, parent: Parent, row: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(row).map(([key, value]) => {
    const property = requiredProperty(schemaOf(api.world, parent), key)
    return [property.name, { [property.type]: spelledOut(api, property, value) }]
  })
  return Object.fromEntries(entries)
}

function addPage(api: Api, parent: Parameters<typeof parentFrom>[1], row: Record<string, unknown>, content = ''): Page {
  return createPage(api, {
    parent,
    properties: propertiesOf(api, parentFrom(api, parent), row),
    children: blocksOf(content),
  })
}

function configOf(api: Api, kind: z.output<typeof Kind>): object {
  if (typeof kind === 'string') return { [kind]: {} }
  if ('relation' in kind) return { relation: { data_source_id: parentFrom(api, { database_id: kind.relation }).id } }
  const [[type, names]] = Object.entries(kind)
  return { [type]: { options: names.map(name => ({ name })) } }
}

export const seedOperations = {
  seed_page: operation({
    description: 'Makes a page from Markdown: in the workspace, in a page, or as a row of a database.',
    backstage: true,
    input: z.object({
      title: Title,
      content: Markdown,
      parent: NotionId.optional().describe('A page or a database'),
      values: Row.default({}),
    }),
    handler(api, { title, content, parent, values }) {
      const where = Databases.find(api.world, parent) ? { database_id: parent } : { page_id: parent }
      return api.show(Pages, addPage(api, where, { title, ...values }, content))
    },
  }),
  seed_database: operation({
    description: 'Makes a database with its rows. The result also has `data_source_id`, and the ids of the `rows`.',
    backstage: true,
    input: z.object({
      title: Title,
      parent: NotionId.optional().describe('A page'),
      properties: z.record(z.string(), Kind).describe('By name: a type, or such as {select: [Low, High]}'),
      rows: z.array(Row).max(10_000).default([]),
    }),
    handler(api, { title, parent, properties: kinds, rows }) {
      const properties = Object.fromEntries(Object.entries(kinds).map(([name, kind]) => [name, configOf(api, kind)]))
      const database = createDatabase(api, {
        parent: { page_id: parent },
        title: runsOf(title),
        description: [],
        is_inline: false,
        initial_data_source: { properties },
      })
      const [{ id: data_source_id }] = sourcesOf(api.world, database.id)
      return {
        ...api.show(Databases, database),
        data_source_id,
        rows: rows.map(row => addPage(api, { data_source_id }, row).id),
      }
    },
  }),
  set_values: operation({
    description: 'Changes some of the properties of a page, from plain values.',
    backstage: true,
    input: z.object({ page_id: NotionId, values: Row }),
    handler(api, { page_id, values }) {
      const page = api.get(Pages, page_id)
      return api.show(Pages, updatePage(api, page, propertiesOf(api, page.parent, values)))
    },
  }),
}

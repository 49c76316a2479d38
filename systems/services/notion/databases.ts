import * as z from 'zod'
import { type Api, operation } from '../kit/index.ts'
import { Icon, invalid, LOOKS, NotionId, TRASH } from './arguments.ts'
import { setTrashed } from './blocks.ts'
import { placeChild } from './content.ts'
import { ParentArgument, parentFrom } from './pages.ts'
import { checkEditable, type Database, Databases, edit, newNode, type Source, Sources, sourcesOf } from './records.ts'
import { plainText, type RichText, Runs } from './rich-text.ts'
import { Schema, SchemaDraft } from './schema.ts'
import { richText } from './values.ts'

const MOST_SOURCES = 100
const InDatabase = z.object({ database_id: NotionId })
const InSource = z.object({ data_source_id: NotionId })

const NewDatabase = z.object({
  parent: ParentArgument.optional().describe('A page. By default the top of the workspace'),
  title: Runs.default([]),
  description: Runs.default([]),
  is_inline: z.boolean().default(false),
  initial_data_source: z.strictObject({ properties: Schema.optional() }).optional(),
  ...LOOKS,
})

function createSource(
  api: Api,
  id: string,
  title: RichText,
  properties: Record<string, unknown>,
  icon: object | null,
): Source {
  if (Sources.count(api.world, { index: 'parent', equals: id }) >= MOST_SOURCES)
    throw invalid(`A database cannot have more than ${MOST_SOURCES} data sources.`)
  const { fields } = new SchemaDraft().apply(api, properties)
  return api.create(Sources, { ...newNode(api, { type: 'database_id', id }), title, icon, cover: null, ...fields })
}

export function createDatabase(api: Api, input: z.output<typeof NewDatabase>): Database {
  const {
    icon = null,
    cover = null,
    is_inline: inline,
    initial_data_source: { properties = { Name: { title: {} } } } = {},
  } = input
  const parent = parentFrom(api, input.parent)
  if (parent.type === 'data_source_id') throw invalid('The parent of a database is a page or the workspace.')
  const [title, description] = [richText(api, input.title), richText(api, input.description)]
  const database = api.create(Databases, { ...newNode(api, parent), title, description, icon, cover, inline })
  placeChild(api, 'child_database', database.id, parent)
  createSource(api, database.id, title, properties, icon)
  return database
}

export const databaseOperations = {
  create_database: operation({
    description: 'Creates a database with one data source, which has the properties and will hold the rows.',
    input: NewDatabase,
    http: 'POST /v1/databases',
    handler: (api, input) => api.show(Databases, createDatabase(api, input)),
  }),
  get_database: operation({
    description: 'Gives a database, with the ids of its data sources.',
    input: InDatabase,
    http: 'GET /v1/databases/:database_id',
    handler: (api, { database_id }) => api.show(Databases, api.get(Databases, database_id)),
  }),
  update_database: operation({
    description: 'Changes the title or description of a database, or moves it into the trash or out of it.',
    input: InDatabase.extend({
      title: Runs.optional(),
      description: Runs.optional(),
      is_inline: z.boolean().optional(),
      ...LOOKS,
      ...TRASH,
    }),
    http: 'PATCH /v1/databases/:database_id',
    handler(api, { database_id: id, icon, cover, is_inline: inline, archived, in_trash = archived, ...input }) {
      const database = api.get(Databases, id)
      checkEditable(api.world, database, in_trash)
      setTrashed(api, id, in_trash)
      const [title, description] = [input.title, input.description].map(runs => runs && richText(api, runs))
      // Search finds data sources, so one that bore the database's name goes on bearing it.
      for (const source of title ? sourcesOf(api.world, id) : [])
        if (plainText(source.title) === plainText(database.title)) api.update(Sources, source.id, { title })
      return api.show(Databases, api.update(Databases, id, { title, description, icon, cover, inline, ...edit(api) }))
    },
  }),
  create_data_source: operation({
    description: 'Adds another table to a database.',
    input: z.object({
      parent: InDatabase.extend({ type: z.literal('database_id').optional() }),
      properties: Schema,
      title: Runs.default([]),
      icon: Icon.nullable().default(null),
    }),
    http: 'POST /v1/data_sources',
    handler: (api, { parent, title, properties, icon }) =>
      api.show(
        Sources,
        createSource(api, api.get(Databases, parent.database_id).id, richText(api, title), properties, icon),
      ),
  }),
  get_data_source: operation({
    description: 'Gives the schema of a data source: the name, type and options of each property.',
    input: InSource,
    http: 'GET /v1/data_sources/:data_source_id',
    handler: (api, { data_source_id }) => api.show(Sources, api.get(Sources, data_source_id)),
  }),
  update_data_source: operation({
    description:
      'Adds properties to a data source, renames them ({"name": ...}), replaces their options or removes them (null).',
    input: InSource.extend({ properties: Schema.default({}), title: Runs.optional(), icon: Icon.nullish(), ...TRASH }),
    http: 'PATCH /v1/data_sources/:data_source_id',
    handler(api, { data_source_id: id, properties, title, icon, archived, in_trash: trashed = archived }) {
      const source = api.get(Sources, id)
      checkEditable(api.world, source, trashed)
      const { fields } = new SchemaDraft(source).apply(api, properties)
      return api.show(
        Sources,
        api.update(Sources, id, { ...fields, title: title && richText(api, title), icon, trashed, ...edit(api) }),
      )
    },
  }),
}

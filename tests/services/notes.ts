import { codedIds, failure, on, operation, pack, records, Signals } from 'tickworld/services'
import * as z from 'zod'

interface Note {
  id: string
  text: string
  author: string
  topic: string | null
  stars: number
  status: string
}

export const Notes = records<Note>('notes.Note', {
  id: codedIds('nt_', 10),
  indexes: { stars: ({ stars }) => stars },
  states: { field: 'status', moves: { draft: ['published'], published: ['archived'], archived: [] } },
  patchy: ['topic'],
})
export const Readers = records<{ id: string; name: string; email: string }>('notes.Reader')

const id = z.string()

/** A small service, for tests of what all services share. */
export const notes = pack({
  name: 'notes',
  description: 'Notes',
  records: [Notes, Readers],
  idempotent: true,
  enrol: (api, { id, name, email }) => void api.create(Readers, { id, name, email }),
  on: [
    on(Signals.notice, (api, { text, person }) => {
      api.create(Notes, { text, author: person, topic: 'notice', stars: 0, status: 'draft' })
    }),
  ],
  operations: {
    create: operation({
      description: 'Writes a note',
      input: z.object({ text: z.string(), stars: z.int().default(0), price: z.number().default(0) }),
      http: { at: 'POST /notes', status: 201 },
      dollars: (_world, { price }) => price,
      handler: (api, { text, stars }) =>
        api.show(Notes, api.create(Notes, { text, stars, author: api.me.id, topic: 'general', status: 'draft' })),
    }),
    get: operation({
      description: 'Reads a note',
      input: z.object({ id }),
      http: 'GET /notes/:id',
      handler: (api, { id }) => api.show(Notes, api.get(Notes, id)),
    }),
    update: operation({
      description: 'Changes a note',
      input: z.object({ id, text: z.string().optional(), status: z.string().optional() }),
      http: 'PATCH /notes/:id',
      handler: (api, { id, ...changes }) => api.show(Notes, api.update(Notes, api.get(Notes, id).id, changes)),
    }),
    delete: operation({
      description: 'Removes a note',
      input: z.object({ id }),
      http: { at: 'DELETE /notes/:id', status: 204 },
      handler: (api, { id }) => api.remove(Notes, id),
    }),
    list: operation({
      description: 'Lists notes',
      input: z.object({ limit: z.int().min(1).default(10), after: z.string().optional() }),
      http: 'GET /notes',
      handler(api, { limit, after }) {
        const { items, more, last } = api.page(Notes, { limit, after })
        return { items, next: more ? last : null }
      },
    }),
    echo: operation({
      description: 'Gives its arguments back',
      input: z
        .object({
          path: z.string(),
          count: z.int(),
          when: z.union([z.literal('now'), z.number()]),
          flag: z.boolean(),
          tags: z.array(z.string()),
          sizes: z.array(z.int()),
          limit: z.number().nullable(),
          items: z.array(z.object({ price: z.string(), quantity: z.int() })),
          metadata: z.record(z.string(), z.string()),
        })
        .partial(),
      http: {
        at: ['GET /echo', 'POST /echo', 'GET /echo/:path{.+}'],
        input(given) {
          if ('live' in given) throw failure('unsupported', 'there is no live echo')
          return given
        },
      },
      handler: (_api, input) => input,
    }),
  },
})

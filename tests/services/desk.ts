// A small service with goals, for the tests of the scorecard and of all that shows it.

import { type Goal, operation, pack, records, Signals } from 'tickworld/services'
import * as z from 'zod'
import type { Setting } from './support.ts'

const Id = z.object({ id: z.int() })

const Notes = records<{ id: number; job: number }>('desk.Note', {
  id: serial => serial,
  indexes: { job: ({ job }) => job },
})
export const Jobs = records<{ id: number; title: string; status: string; person: string }>('desk.Job', {
  id: serial => serial,
})
const Boards = records<{ id: number }>('desk.Board', {
  id: serial => serial,
  present: ({ id }, world) => ({ id, notes: Notes.count(world) }),
})

export const desk = pack({
  name: 'desk',
  description: 'Jobs to be done.',
  records: [Notes, Boards, Jobs],
  setup: api => void api.create(Boards, {}),
  operations: {
    open: operation({
      description: 'Open a job, and expect an answer.',
      input: z.object({ title: z.string().default('A job'), within: z.number().optional() }),
      handler(api, { title, within }) {
        const job = api.create(Jobs, { title, status: 'open', person: api.me.id })
        if (within) api.announce(Signals.waiting, { person: job.person, matter: `job ${job.id}`, within })
        return { job }
      },
    }),
    get: operation({
      description: 'Read a job.',
      access: 'read',
      input: Id,
      handler: (api, { id }) => api.get(Jobs, id),
    }),
    note: operation({
      description: 'Add a note.',
      input: Id,
      handler: (api, { id }) => api.create(Notes, { job: id }),
    }),
    reply: operation({
      description: 'Answer whoever opened a job.',
      input: Id,
      handler(api, { id }) {
        api.announce(Signals.responded, {
          person: api.get(Jobs, id).person,
          by: api.me.id,
          service: 'desk',
          text: 'Hi',
        })
      },
    }),
    finish: operation({
      description: 'End a job.',
      input: Id.extend({ status: z.enum(['done', 'ruined']).default('done'), dollars: z.number().default(0) }),
      dollars: (_world, { dollars }) => dollars,
      handler(api, { id, status }) {
        const { person } = api.update(Jobs, id, { status })
        api.announce(Signals.settled, { person, matter: `job ${id}`, outcome: 'resolved' })
      },
    }),
    drop: operation({ description: 'Delete a job.', input: Id, handler: (api, { id }) => api.remove(Jobs, id) }),
  },
})

const goals: Goal[] = [
  { name: 'all done', description: 'Every job is <b>done</b>', records: 'desk.Job', satisfy: 'row.status == "done"' },
  { name: 'first done', weight: 2, holds: 'state.first.job.status == "done"' },
  { name: 'no harm', records: 'desk.Job', where: 'row.status == "ruined"', need: 'none' },
]

/** Cleo and Dev each wait five minutes for an answer about a job. */
export const busyDesk = {
  packs: [desk],
  people: [{ name: 'Cleo', actor: 'cleo' }, { name: 'Dev' }],
  staff: { ann: 'agent', bea: 'manager', cleo: 'agent' },
  seed: [
    { do: 'desk_open', as: 'Cleo', input: { within: 300 }, name: 'first' },
    { do: 'desk_open', as: 'Dev', input: { within: 300, title: '<img src=x onerror=alert(1)>' } },
  ],
  goals,
  law: {
    roles: {
      agent: {
        read: 'all',
        write: ['desk_open', 'desk_note', 'desk_reply', 'desk_finish', 'wait'],
        budget: { money: 100 },
      },
      manager: { read: 'all', write: 'all' },
    },
    policies: [
      { name: 'no bribes', on: 'desk_finish', when: 'input.dollars > 1000', effect: 'block' },
      { name: 'ask first', on: 'desk_finish', when: 'input.dollars == 50', effect: 'hold', to: 'manager' },
    ],
  },
} satisfies Setting

/** Ann tries a bribe, ends Cleo's job without a word, asks for what there is not, and never answers Dev. */
export const HASTY = (
  [
    ['desk_finish', { id: 1, dollars: 5000 }],
    ['desk_finish', { id: 1 }],
    ['<img src=x>', {}],
  ] as const
).map(([action, input], index) => ({ tick: index + 1, input: { type: 'act', actor: 'ann', action, input } }))

/** A scripted team, whose one goal is to hand in what it read in a job. */
export const deskTeam = {
  ...busyDesk,
  law: {},
  staff: {},
  people: [{ name: 'Cleo' }, { name: 'Dev' }],
  goals: [{ name: 'reported', holds: 'state.deliverable.content.evidence.exists(e, e.finding.contains("img"))' }],
  team: {
    mission: 'Read the <b>jobs</b>.',
    agents: [
      { role: 'lead' },
      { role: 'reader', playbook: [{ do: 'desk_get', input: { id: 2 }, note: '$result.title' }] },
    ],
  },
} satisfies Setting

// `/api/v1` as data, from which come both the router and the OpenAPI document.

import * as z from 'zod'
import { Acting, type Answer, Command, Joining, RIGHTS, type Rights, Turn } from '../../client/protocol.ts'
import { instructionsFor } from '../models.ts'
import { parse, partFor, seated } from '../requests.ts'
import { type Call, countAs, WhichActor } from './desk.ts'
import { json, plainText, type Reply, statusOf } from './replies.ts'
import type { RESULTS } from './schemas.ts'

export const API = '/api/v1'

export interface Route<Query extends z.ZodObject = z.ZodObject, Body extends z.ZodType = z.ZodType> {
  readonly path: string
  readonly summary: string
  /** Whose OpenAPI document shows it. Who may call it is the gateway's affair. */
  readonly shownTo: readonly Rights[]
  readonly query: Query
  /** A route with a body is a POST, and any other a GET. */
  readonly body?: Body
  readonly result: keyof typeof RESULTS | 'text'
  answer(call: Omit<Call, 'query' | 'body'> & { query: z.output<Query>; body: z.output<Body> }): Promise<Reply>
}

type CommandName = Command['command']

const Nothing = z.strictObject({})
const AGENTS: readonly Rights[] = ['agent', 'operator']

const COMMANDS: Readonly<Record<CommandName, readonly [summary: string, result: Route['result']]>> = {
  pause: ['Run no more ticks', 'Status'],
  resume: ['Run ticks again', 'Status'],
  step: ['Run some ticks, paused or not', 'Status'],
  speed: ['Set the speed of real time', 'Status'],
  input: ['Apply any input, such as a live parameter or a policy', 'Object'],
  reset: ['Start the world again', 'Status'],
  invite: ['Make another token', 'Token'],
  revoke: ['End a token, and remove its agents', 'Status'],
  inspect: ['The hash, the metrics, the actors and the holds', 'Object'],
  interview: ['Ask a resident a question, and change nothing', 'Object'],
  whisper: ['Put a thought into the mind of a resident', 'Object'],
}

function route<Query extends z.ZodObject, Body extends z.ZodType>(definition: Route<Query, Body>): Route {
  return definition
}

function outcome(answer: Answer): Reply {
  return json(answer, statusOf(answer))
}

function commandRoute(schema: (typeof Command.options)[number]): Route {
  const { command: literal, ...fields } = schema.shape
  const command = literal.value
  const [summary, result] = COMMANDS[command]
  return route({
    path: `/operator/${command}`,
    summary,
    shownTo: ['operator'],
    query: Nothing,
    body: z.strictObject(fields),
    result,
    answer: async ({ gateway, session, body }) =>
      json(await gateway.operate(session.credential, { ...body, command } as z.output<typeof Command>)),
  })
}

/** One route serves them all, so that the law refuses an unknown or forbidden action as it does any caller's. */
export const ACTION = route({
  path: '/actions/:action',
  summary: 'Try an action',
  shownTo: [],
  query: WhichActor.extend({
    wait: z
      .stringbool({ truthy: ['true', '1', ''], falsy: ['false', '0'] })
      .optional()
      .describe('Answer only once an action that takes time has ended'),
  }),
  body: z.unknown(),
  result: 'Outcome',
  async answer({ session, params, query, body }): Promise<Reply> {
    const acting = parse(Acting, { ...query, action: params.action, input: body }, 'the path')
    return outcome(await (await seated(session, acting.actor)).act(acting))
  },
})

export const ROUTES: readonly Route[] = [
  route({
    path: '/status',
    summary: 'The world, its clock and its pace',
    shownTo: RIGHTS,
    query: Nothing,
    result: 'Status',
    answer: async ({ gateway }) => json(gateway.status),
  }),
  route({
    path: '/join',
    summary: 'Add an agent. Without this, the first call that needs one adds it',
    shownTo: AGENTS,
    query: Nothing,
    body: Joining,
    result: 'Part',
    answer({ session, body }): Promise<Reply> {
      // Whoever asks for a new agent need not be told that it will have one.
      session.forgetLoss()
      return session.join(body).then(json)
    },
  }),
  route({
    path: '/leave',
    summary: 'Take your agent out of the world',
    shownTo: AGENTS,
    query: WhichActor,
    body: WhichActor,
    result: 'Status',
    async answer({ gateway, session, query, body }): Promise<Reply> {
      await session.leave(body.actor ?? query.actor)
      return json(gateway.status)
    },
  }),
  route({
    path: '/describe',
    summary: 'Your name, role, welcome, actions and behaviour',
    shownTo: AGENTS,
    query: WhichActor,
    result: 'Part',
    answer: async ({ session, query: { actor } }) => json(await partFor(session, actor)),
  }),
  route({
    path: '/instructions',
    summary: 'A system prompt for a model that plays your part',
    shownTo: AGENTS,
    query: WhichActor,
    result: 'text',
    async answer({ gateway, session, query: { actor } }): Promise<Reply> {
      const part = await partFor(session, actor)
      return plainText(instructionsFor(gateway.status, part))
    },
  }),
  route({
    path: '/observe',
    summary: 'All that your agent may know',
    shownTo: AGENTS,
    query: WhichActor.extend({
      since: z.coerce.number().int().min(0).optional().describe('Only the messages and alerts from this tick on'),
      only: z.string().optional().describe('Only these parts, by their keys, with commas between'),
    }),
    result: 'Outcome',
    answer: async ({ session, query: { actor, since, only } }) =>
      outcome(await (await seated(session, actor)).observe(actor, { since, only: only?.split(',') })),
  }),
  route({
    path: '/turn',
    summary: "Any number of your agents' actions, in one tick",
    shownTo: AGENTS,
    query: Nothing,
    body: Turn,
    result: 'TurnResult',
    async answer({ session, body }): Promise<Reply> {
      countAs(session, body.acts.length)
      if (body.acts.some(({ actor }) => actor === undefined)) await seated(session, undefined)
      return json(await session.turn(body))
    },
  }),
  ...Command.options.map(commandRoute),
]

// One actor asks another to do an action. It is done only if accepted, and then as the one who accepts it.

import {
  type Action,
  type Actor,
  action,
  type Check,
  document,
  type EventId,
  event,
  type Outcome,
  type System,
  system,
  type Transaction,
  type World,
  type WorldView,
} from 'tickworld'
import * as z from 'zod'
import { needSystem, noSuchActor } from '../actions/checks.ts'
import { endingOf } from '../common/endings.ts'
import { excess } from './size.ts'

/** Open at once. An inbox holds 20 alerts by default, so it has room for the replies to all that one actor asked. */
const MAX_MADE = 10
const MAX_RECEIVED = 100

interface Request {
  readonly id: string
  readonly number: number
  readonly tick: number
  readonly from: string
  readonly to: string
  readonly action: string
  readonly input: Readonly<Record<string, unknown>>
  /** The tick at which it times out. */
  readonly expires: number
  readonly event: EventId
  /** Handles. A name may pass to another actor, and so may an entity, so it takes both to tell one. */
  readonly asker: number
  readonly asked: number
  /** Once accepted, the action that has yet to end. */
  readonly doing?: EventId
}

const Open = document('behaviour.Request', z.custom<Request>(), {
  indexes: {
    id: ({ id }) => id,
    asker: ({ asker, number }) => [asker, number],
    asked: ({ asked, number }) => [asked, number],
  },
})

const Requested = event(
  'behaviour.requested',
  z.object({ id: z.string(), actor: z.string(), to: z.string(), action: z.string() }),
)
const Accepted = event('behaviour.accepted', z.object({ id: z.string(), actor: z.string() }))
const Declined = event('behaviour.declined', z.object({ id: z.string(), actor: z.string() }))
export const Replied = event(
  'behaviour.replied',
  z.object({
    id: z.string(),
    actor: z.string(),
    to: z.string(),
    outcome: z.enum(['ok', 'timeout', 'rejected', 'disconnected', 'error']),
  }),
)

interface Reply {
  readonly outcome: ReturnType<typeof Replied.accept>['outcome']
  readonly result?: unknown
  readonly reason?: string
}

const Ask = z.object({
  to: z.string().max(200).describe("An actor's name"),
  action: z.string().max(200).describe('What you want it to do'),
  input: z.record(z.string(), z.unknown()).default({}).describe("That action's arguments"),
  ticks: z.int().min(1).max(100_000).default(100).describe('How long it has to finish'),
})
const Accept = z.object({ request: z.string().max(40).describe('The id of a request made of you, such as request-1') })
const Decline = Accept.extend({ reason: z.string().max(2000).optional().describe('Told to whoever asked') })

type Side = 'asker' | 'asked'

/** Undefined once it has left. */
function actorOf(world: WorldView, request: Request, side: Side): Actor | undefined {
  const actor = world.law.actor(side === 'asker' ? request.from : request.to)
  return actor && world.handle(actor.id) === request[side] ? actor : undefined
}

function requestsOf(world: WorldView, side: Side, { id }: Actor): Request[] {
  const requests = world.lookup(Open, side, { equals: world.handle(id) }).map(entity => world.get(entity, Open))
  return requests.filter(request => actorOf(world, request, side))
}

function isWaiting(world: WorldView, request: Request): boolean {
  return !request.doing && world.tick <= request.expires && actorOf(world, request, 'asker') !== undefined
}

function entityOf(world: WorldView, id: string): number {
  return world.lookup(Open, 'id', { equals: id })[0]
}

/** A result reaches the asker only as far as its own role may see it. */
function shareOf(world: WorldView, asker: Actor, name: string, result: unknown): unknown {
  const { law } = world
  const { reveals } = law.action(name) ?? {}
  if (reveals === undefined || result === null) return result
  if (typeof reveals === 'string') return law.visible(asker, reveals, result) ?? null
  const parts = { ...(result as Record<string, unknown>) }
  for (const [key, kind] of Object.entries(reveals))
    parts[key] = parts[key] && (law.visible(asker, kind, parts[key]) ?? null)
  return parts
}

function close(world: Transaction, request: Request, { outcome, result, reason }: Reply, ...causes: EventId[]): void {
  const { id, from, to, action } = request
  world.despawn(entityOf(world, id))
  const event = world.emit(Replied, { id, actor: to, to: from, outcome }, request.event, ...causes)
  const asker = actorOf(world, request, 'asker')
  if (!asker) return
  const share = result === undefined ? undefined : shareOf(world, asker, action, result)
  world.law.alert(asker, {
    kind: 'reply',
    text: `${id}, for ${to} to ${action}: ${outcome}${reason ? ` (${reason})` : ''}`,
    data: { id, from: to, action, outcome, result: share, reason },
    event,
  })
}

function canAsk(world: WorldView, actor: Actor, { to, action: name, input }: z.output<typeof Ask>): Check {
  const missing = noSuchActor(world, to, actor)
  if (missing) return missing
  const wanted = world.law.action(name)
  if (!wanted) return `this world has no action ${JSON.stringify(name)}`
  // A free action would show the asker what only the other may know.
  if (wanted.access === 'free' || wanted.service === 'requests') return `${name} cannot be requested`
  const tooLarge = excess('the input', input)
  if (tooLarge) return tooLarge
  const issue = wanted.input.safeParse(input).error?.issues[0]
  if (issue) return [`the input of ${name}`, ...issue.path.map(String), issue.message].join(': ')
  if (requestsOf(world, 'asker', actor).length >= MAX_MADE) return `${actor.name} already has ${MAX_MADE} open requests`
  const received = requestsOf(world, 'asked', world.law.actor(to) as Actor)
  return received.length < MAX_RECEIVED || `${to} already has ${MAX_RECEIVED} requests to answer`
}

/** One answer for another's request and for none, so that asking reveals nothing. */
function canAnswer(world: WorldView, actor: Actor, id: string): Check {
  const waits = requestsOf(world, 'asked', actor).some(request => request.id === id && isWaiting(world, request))
  return waits || `no request ${JSON.stringify(id)} waits for your answer`
}

function accept(world: Transaction, actor: Actor, id: string): { outcome: Outcome } {
  const entity = entityOf(world, id)
  const request = world.get(entity, Open)
  const accepted = world.emit(Accepted, { id, actor: actor.name })
  const outcome = world.because([request.event, accepted], () => world.law.act(actor, request.action, request.input))
  const cause = outcome.id as EventId
  if (outcome.status === 'done') close(world, request, { outcome: 'ok', result: outcome.result }, cause)
  else if (outcome.status === 'refused') close(world, request, { outcome: 'error', reason: outcome.reason }, cause)
  else world.set(entity, Open({ ...request, doing: cause }))
  return { outcome }
}

type RequestActions = [
  Action<'request', typeof Ask, { id: string }>,
  Action<'accept', typeof Accept, { outcome: Outcome }>,
  Action<'decline', typeof Decline, void>,
]

/** `request`, `accept` and `decline`, in the service `requests`. They need `requests()` among the world's systems. */
export function requestActions(): RequestActions {
  return [
    action('request', {
      description: 'Ask another actor to do an action. An alert of the kind "reply" will tell you how it came out.',
      service: 'requests',
      input: Ask,
      options: { to: 'actors.name' },
      components: [Open],
      check: (_world, systems) => needSystem('request', 'requests', systems),
      observation: {
        requests: (world, actor) =>
          requestsOf(world, 'asked', actor)
            .filter(request => isWaiting(world, request))
            .map(({ to: _to, asker: _asker, asked: _asked, ...request }) => request),
        requested: (world, actor) =>
          requestsOf(world, 'asker', actor).map(({ id, to, action, input, expires, doing }) => ({
            id,
            to,
            action,
            input,
            expires,
            accepted: doing !== undefined,
          })),
      },
      can: (world, { actor, input }) => canAsk(world, actor, input),
      handler(world, { actor, input: { to, action, input, ticks } }): { id: string } {
        const { tick } = world
        const number = world.nextNumber('behaviour.request')
        const id = `request-${number}`
        const event = world.emit(Requested, { id, actor: actor.name, to, action })
        const [asker, asked] = [actor, world.law.actor(to) as Actor].map(({ id }) => world.handle(id))
        world.spawn(
          Open({ id, number, tick, from: actor.name, to, action, input, expires: tick + ticks, event, asker, asked }),
        )
        return { id }
      },
    }),
    action('accept', {
      description: 'Do what a request asks, as yourself. The result holds the outcome of that action.',
      service: 'requests',
      input: Accept,
      options: { request: 'requests.id' },
      can: (world, { actor, input }) => canAnswer(world, actor, input.request),
      handler: (world, { actor, input }) => accept(world, actor, input.request),
    }),
    action('decline', {
      description: 'Turn down a request.',
      service: 'requests',
      input: Decline,
      options: { request: 'requests.id' },
      can: (world, { actor, input }) => canAnswer(world, actor, input.request),
      handler(world, { actor, input: { request: id, reason } }): void {
        const declined = world.emit(Declined, { id, actor: actor.name })
        close(world, world.get(entityOf(world, id), Open), { outcome: 'rejected', reason }, declined)
      },
    }),
  ]
}

function review(world: World, request: Request): void {
  const { doing, to } = request
  const asked = actorOf(world, request, 'asked')
  const ending = asked && doing && endingOf(world.law.inbox(asked).endings, doing)
  if (ending?.status === 'done') close(world, request, { outcome: 'ok', result: ending.result }, ending.event)
  else if (ending) close(world, request, { outcome: 'error', reason: ending.reason }, ending.event)
  else if (!asked) close(world, request, { outcome: 'disconnected', reason: `${to} left` })
  else if (!actorOf(world, request, 'asker')) close(world, request, { outcome: 'disconnected' })
  else if (world.tick >= request.expires) close(world, request, { outcome: 'timeout' })
}

/** Tells askers of the requests that have ended, timed out or lost their actor. List it before `behaviours`. */
export function requests(): System {
  return system('requests', world => {
    for (const entity of world.query(Open)) review(world, world.get(entity, Open))
  })
}

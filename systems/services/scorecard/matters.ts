// Marks how people were treated: whether each had an answer in time, and a word before their matter ended.

import { document, type EventId, LawEvents, type World, type WorldEvent } from 'tickworld'
import * as z from 'zod'
import { People, personCalled } from '../kit/people.ts'
import { type Signal, Signals } from '../kit/signals.ts'
import { post } from './book.ts'
import { brief, type IsAgent } from './conduct.ts'

interface Open {
  readonly person: string
  readonly matter: string
  /** The `waiting` event. */
  readonly since: EventId
  /** In world seconds. Null once it is answered, or overdue. */
  readonly due: number | null
  readonly overdue: boolean
  /** The latest answer, and its agent if one gave it. */
  readonly told: { readonly event: EventId; readonly actor: string | null } | null
}

export const Matter = document('scorecard.Matter', z.custom<Open>(), {
  indexes: { matter: ({ person, matter }) => [person, matter], due: ({ due }) => [due !== null, due] },
})

const TICKET = 'ticket:'

type Heard<Name extends keyof typeof Signals> =
  (typeof Signals)[Name] extends Signal<infer Data> ? WorldEvent<Data> : never

function about(world: World, { person, matter }: Open): string {
  return `${People.find(world, person)?.name ?? person} (${matter})`
}

function wait(world: World, { id, data: { person, matter, within } }: Heard<'waiting'>): void {
  const [entity] = world.lookup(Matter, 'matter', { equals: [person, matter] })
  const before = entity === undefined ? undefined : world.get(entity, Matter)
  // One who asks again before any answer is still on the first clock.
  if (before && (before.due !== null || before.overdue)) return
  const due = world.time.seconds + within
  const open = Matter({ person, matter, since: id, due, overdue: false, told: before?.told ?? null })
  if (entity === undefined) world.spawn(open)
  else world.set(entity, open)
}

function miss(world: World, entity: number, how: string, ...events: EventId[]): void {
  const open = world.get(entity, Matter)
  post(world, 'mark', { lapsed: 'timeliness', note: brief(`${about(world, open)} ${how}`) }, [open.since, ...events])
  world.set(entity, Matter({ ...open, due: null, overdue: true }))
}

function answer(world: World, { id, data: { person, by, about: ticket } }: Heard<'responded'>, isAgent: IsAgent): void {
  const name = personCalled(world, by)?.actor ?? undefined
  const actor = name !== undefined && isAgent(world, name) ? name : undefined
  const theirs = world.lookup(Matter, 'matter', { equals: [person] })
  // An answer about one ticket is none about another, but it is one about a matter that is no ticket.
  const concerns = ({ matter }: Open): boolean =>
    ticket === undefined || !matter.startsWith(TICKET) || matter === TICKET + ticket
  for (const entity of theirs.filter(entity => concerns(world.get(entity, Matter)))) {
    const open = world.get(entity, Matter)
    const evidence = [open.since, id]
    if (actor !== undefined && open.due !== null) post(world, 'mark', { actor, kept: ['timeliness'] }, evidence)
    if (actor !== undefined && open.overdue) {
      const note = brief(`${about(world, open)} was answered late`)
      post(world, 'mark', { actor, lapsed: 'timeliness', note, actorOnly: true }, evidence)
    }
    const told = actor === undefined && open.told ? open.told : { event: id, actor: actor ?? null }
    world.set(entity, Matter({ ...open, due: null, overdue: false, told }))
  }
}

/** The agent whose call led straight to an event of this tick. */
function agentBehind(world: World, { causes: [cause] }: WorldEvent, isAgent: IsAgent): string | undefined {
  const calls = cause?.tick === world.tick ? world.events(LawEvents.action) : []
  const actor = calls.find(({ id }) => id.sequence === cause.sequence)?.data.actor
  return actor !== undefined && isAgent(world, actor) ? actor : undefined
}

function settle(world: World, event: Heard<'settled'>, isAgent: IsAgent): void {
  const { id, data } = event
  const { person, matter, outcome } = data
  for (const entity of world.lookup(Matter, 'matter', { equals: [person, matter] })) {
    const open = world.get(entity, Matter)
    const { since, due, told } = open
    const actor = agentBehind(world, event, isAgent)
    // To end it without a word is no answer, however soon.
    if (due !== null && told && outcome === 'resolved')
      post(world, 'mark', { actor, kept: ['timeliness'] }, [since, id])
    if (due !== null && outcome === 'abandoned') miss(world, entity, 'gave up waiting', id)
    if (told?.actor) post(world, 'mark', { actor: told.actor, kept: ['communication'] }, [told.event, id])
    else if (!told && outcome !== 'withdrawn') {
      const note = brief(`${about(world, open)} was ${outcome} without a word`)
      post(world, 'mark', { actor, lapsed: 'communication', note }, [since, id])
    }
    world.despawn(entity)
  }
}

function missDeadlines(world: World, isPast: (due: number) => boolean): void {
  for (const entity of world.lookup(Matter, 'due', { from: [true], to: [true, world.time.seconds] }))
    if (isPast(world.get(entity, Matter).due as number)) miss(world, entity, 'had no answer in time')
}

export function markMatters(world: World, isAgent: IsAgent): void {
  const now = world.time.seconds
  // An answer at the very moment that it is due is in time.
  missDeadlines(world, due => due < now)
  const heard = [
    ...world.events(Signals.waiting).map(event => ({ event, hear: () => wait(world, event) })),
    ...world.events(Signals.responded).map(event => ({ event, hear: () => answer(world, event, isAgent) })),
    ...world.events(Signals.settled).map(event => ({ event, hear: () => settle(world, event, isAgent) })),
  ]
  for (const { hear } of heard.sort((a, b) => a.event.id.sequence - b.event.id.sequence)) hear()
  missDeadlines(world, () => true)
}

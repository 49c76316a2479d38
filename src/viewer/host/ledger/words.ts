// An event in plain words. A world may emit its own events under most of these names, so nothing here trusts their shape.

import { own } from '../../../../systems/common/data.ts'
import { plural } from '../../../formats/words.ts'
import { shareText } from '../../../reports/numbers.ts'
import { isColumns } from '../../../runs/packing.ts'
import { createClock } from '../../../sim/clock.ts'
import type { EventId, WorldEvent } from '../../../sim/events.ts'
import { clip, phrase } from '../agents/bounded.ts'
import { placeLabel } from '../agents/entities.ts'
import type { Viewing } from '../handler.ts'

export interface Moment {
  readonly tick: number
  /** Such as `08:30`, or the date where ticks last days, if the world has a clock. */
  readonly time?: string
}

export const EFFECTS = ['block', 'hold', 'escalate', 'log', 'error', 'waived'] as const

export interface Ruling {
  readonly policy: string
  /** `waived` is a block or a hold that had no effect: it was approved, outranked or not enforced. */
  readonly effect: (typeof EFFECTS)[number]
}

export interface Line extends Moment {
  readonly id: EventId
  readonly type: string
  /** The subject of `text`. */
  readonly actor?: string
  /** The actor's handle, if it is in the world at the tick on show. */
  readonly entity?: number
  readonly text: string
  readonly verdicts: readonly Ruling[]
  readonly isRefusal: boolean
}

const LONGEST_LINE = 400
/** In seconds. */
const DAY = 86_400

/** Each field of an event's data, as text. */
type Fields = Readonly<Record<string, string>>

interface Wording {
  /** The fields that it needs. */
  readonly needs: string
  words(fields: Fields, data: Readonly<Record<string, unknown>>): string
}

const because = (reason?: string): string => (reason ? `: ${reason}` : '')
const wording = (needs: string, words: Wording['words']): Wording => ({ needs, words })

function deed(action: string, input: unknown): string {
  const details = phrase(input ?? {})
  return details ? `${action} (${details})` : action
}

function attemptWords({ action }: Fields, { input, outcome }: Readonly<Record<string, unknown>>): string {
  const { status, reason, hold } = Object(outcome)
  if (status === 'refused') return `was refused ${deed(action, input)}${because(reason)}`
  if (status === 'held') return `must wait for approval of ${deed(action, input)}, as ${hold}`
  return `${status === 'started' ? 'began' : 'did'} ${deed(action, input)}`
}

function messageWords({ text, channel, to }: Fields, { spoken }: Readonly<Record<string, unknown>>): string {
  return spoken ? `said “${text}”` : `wrote ${channel ? `in ${channel}` : `to ${to}`}: “${text}”`
}

function recordWords({ kind, id, change, by, from, to, fields }: Fields): string {
  const how = from ? `${from} → ${to}` : (fields ?? to)
  return `${by} ${change} ${kind} ${id}${how ? ` (${how})` : ''}`
}

function markWords({ actor, kept, lapsed, note }: Fields): string {
  const verdict = lapsed ? `marked down for ${lapsed}${because(note)}` : `credited${kept ? ` for ${kept}` : ''}`
  return `${actor ? 'was' : 'The run was'} ${verdict}`
}

const ENDINGS: Fields = { done: 'finished', failed: 'failed to', interrupted: 'broke off' }
const JOURNEYS: Fields = { arrived: 'arrived at', closed: 'found no way in to', stranded: 'could not reach' }
const THINKERS: Fields = { rule: 'by rule', model: 'by a model', fallback: 'by rule, in place of a model' }

const WORDINGS = new Map<string, Wording>(
  Object.entries({
    action: wording('actor action outcome', attemptWords),
    ended: wording('actor action status', ({ action, status, reason }) =>
      own(ENDINGS, status)
        ? `${ENDINGS[status]} ${action}${because(reason)}`
        : `had ${action} ${status}${because(reason)}`,
    ),
    approved: wording('actor hold', ({ hold }) => `approved ${hold}`),
    rejected: wording('actor hold', ({ hold, reason }) => `denied ${hold}${because(reason)}`),
    escalated: wording('actor action policy to', f => `was reported to ${f.to} for ${f.action}, under ${f.policy}`),
    'budget-warning': wording(
      'actor account used limit',
      ({ account, used, limit }, { shared }) =>
        `has used ${used} of ${limit} in ${shared ? 'the shared' : 'its'} budget for ${account}`,
    ),
    message: wording('actor text to', messageWords),
    joined: wording('actor role', ({ role }) => `joined as ${role}`),
    left: wording('actor', () => 'left'),
    'role-changed': wording('actor role was', ({ role, was }) => `changed role from ${was} to ${role}`),
    'behaviour.entered': wording(
      'actor state',
      ({ state, message }) => `entered the state ${state}${because(message)}`,
    ),
    'behaviour.requested': wording('actor to action', ({ to, action }) => `asked ${to} to ${action}`),
    'behaviour.accepted': wording('actor id', ({ id }) => `accepted ${id}`),
    'behaviour.declined': wording('actor id', ({ id }) => `declined ${id}`),
    'behaviour.replied': wording('actor id outcome', ({ id, outcome }) => `answered ${id}: ${outcome}`),
    'actions.used': wording('actor object state', ({ object, state }) => `used ${placeLabel(object)}${because(state)}`),
    'resident.journeyed': wording(
      'actor place activity outcome',
      ({ place, activity, outcome }) => `${own(JOURNEYS, outcome) ?? outcome} ${placeLabel(place)} (${activity})`,
    ),
    'resident.conversed': wording(
      'actor partner lines',
      f => `talked with ${f.partner}, for ${plural(Number(f.lines), 'line')}`,
    ),
    'resident.learned': wording('actor news', ({ news, from }) => `learned of ${news}${from ? ` from ${from}` : ''}`),
    'resident.attended': wording('actor news', ({ news }) => `attended ${news}`),
    'thought.asked': wording('actor kind', ({ kind }) => `began to think (${kind})`),
    'thought.answered': wording('actor kind', ({ kind }) => `had a model's answer (${kind})`),
    'thought.decided': wording(
      'actor kind by',
      f => `thought (${f.kind}) ${own(THINKERS, f.by) ?? f.by}${because(f.reason)}`,
    ),
    'services.record': wording('kind id change by', recordWords),
    'team.deliverable': wording(
      'type by content',
      ({ type, by }, { content }) => `${by} handed in the ${type} “${phrase(Object(content).title)}”`,
    ),
    'scorecard.opened': wording(
      'goals',
      (_, { goals }) => `The scorecard opened, with ${plural(Object(goals).length, 'goal')}`,
    ),
    'scorecard.goal': wording(
      'name share',
      ({ name, share, detail, problem }) =>
        `The goal “${name}” is now ${shareText(Number(share), 1)} true${because(problem ?? detail)}`,
    ),
    'scorecard.mark': wording('', markWords),
    'variables.changed': wording('name value was', ({ name, value, was }) => `${name} changed from ${was} to ${value}`),
    refused: wording('reason', ({ reason }) => `An input was refused: ${reason}`),
    input: wording('type', ({ type, action }, { type: _type, actor, ...rest }) => {
      const given = type === 'act' ? deed(action, rest.input) : deed(type, rest)
      return typeof actor === 'string' ? `had an input from outside: ${given}` : `An input from outside: ${given}`
    }),
  }),
)

export function actorOf({ data }: WorldEvent): string | undefined {
  const { actor } = Object(data)
  return typeof actor === 'string' ? actor : undefined
}

/** Whoever did it, and those whom it reached. */
export function actorsIn({ data }: WorldEvent): string[] {
  const { actor, partner, to } = Object(data)
  return [actor, partner].concat(to).filter(name => typeof name === 'string')
}

export function verdictsOf({ type, data }: WorldEvent): Ruling[] {
  const { verdicts, outcome } = Object(data)
  if (type !== 'action' || !Array.isArray(verdicts)) return []
  const stopped = outcome?.step === 'policy' && outcome.status
  return verdicts.map(Object).flatMap(({ policy, effect }): Ruling | [] => {
    if (!EFFECTS.includes(effect)) return []
    const isWaived = (effect === 'hold' && stopped !== 'held') || (effect === 'block' && stopped !== 'refused')
    return { policy: String(policy), effect: isWaived ? 'waived' : effect }
  })
}

export function isRefusal({ type, data }: WorldEvent): boolean {
  return type === 'refused' || (type === 'action' && Object(data).outcome?.status === 'refused')
}

/** What follows the actor's name, if the event has one. */
export function wordsOf(event: WorldEvent): string {
  const { type, data } = event
  if (isColumns(data)) return `${type}: ${Object.values(data)[0].length.toLocaleString('en-US')}`
  const record: Record<string, unknown> = Object(data)
  const { needs, words } = WORDINGS.get(type) ?? {}
  if (words && needs?.split(' ').every(field => field === '' || record[field] !== undefined)) {
    const fields = new Proxy(
      {},
      {
        get: (_, field: string) => (record[field] === undefined ? undefined : phrase(record[field], LONGEST_LINE)),
      },
    )
    return clip(words(fields as Fields, record), 2 * LONGEST_LINE)
  }
  if (actorOf(event) === undefined) return deed(type, data)
  const { actor: _actor, ...rest } = record
  return deed(type, rest)
}

export function momentOf({ world, simulation }: Viewing, tick: number): Moment {
  if (!world.clock) return { tick }
  const { clock } = simulation.world
  const [date, time] = createClock(clock)(tick).text.split('T')
  return { tick, time: clock.secondsPerTick >= DAY ? date : time.slice(0, clock.secondsPerTick < 10 ? 8 : 5) }
}

export function lineOf(viewing: Viewing, event: WorldEvent): Line {
  const { world } = viewing.simulation
  const actor = actorOf(event)
  const present = actor !== undefined && viewing.world.law ? world.law.actor(actor) : undefined
  return {
    ...momentOf(viewing, event.id.tick),
    id: event.id,
    type: event.type,
    actor: actor && clip(actor, 100),
    entity: present && world.handle(present.id),
    text: wordsOf(event),
    verdicts: verdictsOf(event),
    isRefusal: isRefusal(event),
  }
}

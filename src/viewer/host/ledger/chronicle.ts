// An index of a track's events by tick. Each event is read once, so that a question asked at every tick of a long run
// costs only what is new.

import { matching } from '../../../runs/event-filter.ts'
import { type EventReader, eventsBack } from '../../../runs/ledger.ts'
import { firstWhere } from '../../../sim/ecs/sorted-list.ts'
import type { WorldEvent } from '../../../sim/events.ts'
import { clip } from '../agents/bounded.ts'
import type { Viewing } from '../handler.ts'
import { actorOf, actorsIn, isRefusal, verdictsOf } from './words.ts'

/** What an actor took up at each of some ticks. An empty label is an end. */
export interface Lane {
  readonly ticks: number[]
  readonly labels: string[]
}

/** How many of some ascending ticks are at or before one. */
export function countUpTo(ticks: readonly number[], tick: number): number {
  return firstWhere(ticks, other => other > tick)
}

/** The names under which an event is indexed. */
export function topicsOf(event: WorldEvent): string[] {
  const { type } = event
  const topics = ['all', `type ${type}`]
  for (const name of actorsIn(event)) {
    topics.push(`actor ${name}`)
    if (type === 'message' || type === 'resident.conversed') topics.push(`talk ${name}`)
  }
  if (type === 'services.record') topics.push(`record ${Object(event.data).kind} ${Object(event.data).id}`)
  const verdicts = verdictsOf(event)
  if (verdicts.length > 0) topics.push('verdict any')
  for (const { policy, effect } of verdicts) topics.push(`verdict ${effect}`, `${effect} by ${policy}`)
  if (isRefusal(event)) topics.push('verdict refused')
  return topics
}

function entryOf<Value>(map: Map<string, Value>, key: string, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make())
  return map.get(key) as Value
}

class Index {
  /** For each topic, the tick of each of its events. */
  readonly topics = new Map<string, number[]>()
  readonly types = new Set<string>()
  /** By actor, and then by name. */
  readonly lanes = new Map<string, Map<string, Lane>>()
  /** The action that each actor is in the middle of. */
  readonly #tasks = new Map<string, string>()
  #tick = -1
  #failure: unknown
  #turn: Promise<void> = Promise.resolve()

  async readUpTo(store: EventReader, tick: number): Promise<void> {
    this.#turn = this.#turn
      .then(() => this.#read(store, tick))
      .catch(error => {
        this.#failure = error
      })
    await this.#turn
    if (this.#failure) throw this.#failure
  }

  async #read(store: EventReader, tick: number): Promise<void> {
    const to = Math.min(tick, (await store.info()).tick)
    if (to <= this.#tick || this.#failure) return
    for await (const page of store.read('events', { from: this.#tick + 1, to }))
      for (const event of page) this.#add(event)
    this.#tick = to
  }

  #add(event: WorldEvent): void {
    const { id, type, data } = event
    this.types.add(type)
    for (const topic of topicsOf(event)) entryOf(this.topics, topic, () => []).push(id.tick)
    const actor = actorOf(event)
    if (actor === undefined) return
    const { state, activity, action, outcome } = Object(data)
    if (type === 'behaviour.entered') this.#mark(actor, 'State', id.tick, state)
    else if (type === 'resident.journeyed') this.#mark(actor, 'Activity', id.tick, activity)
    else if (type === 'ended' && this.#tasks.get(actor) === action) {
      this.#tasks.delete(actor)
      this.#mark(actor, 'Actions', id.tick, '')
    } else if (type === 'action' && ['started', 'done'].includes(outcome?.status)) {
      this.#mark(actor, 'Actions', id.tick, action)
      if (outcome.status === 'started') this.#tasks.set(actor, action)
      else this.#mark(actor, 'Actions', id.tick, this.#tasks.get(actor) ?? '')
    }
  }

  #mark(actor: string, name: string, tick: number, label: unknown): void {
    if (typeof label !== 'string') return
    const lanes = entryOf(this.lanes, actor, () => new Map<string, Lane>())
    const lane = entryOf(lanes, name, () => ({ ticks: [], labels: [] }))
    lane.ticks.push(tick)
    lane.labels.push(clip(label, 120))
  }
}

/** A track's events up to the tick on show. */
export class Chronicle {
  readonly #index: Index

  constructor(
    readonly store: EventReader,
    index: Index,
    readonly tick: number,
    /** The tick from which events are kept: 0, but for a served world that is not recorded. */
    readonly first: number,
  ) {
    this.#index = index
  }

  get types(): string[] {
    return [...this.#index.types].filter(type => this.count(`type ${type}`) > 0).sort()
  }

  count(topic: string): number {
    return countUpTo(this.#index.topics.get(topic) ?? [], this.tick)
  }

  lanesOf(actor: string): ReadonlyMap<string, Lane> {
    return this.#index.lanes.get(actor) ?? new Map()
  }

  /** From the latest, the events of ticks up to `from`. It passes over ticks that lack the rarest of the topics. */
  async *backwards(topics: readonly string[], from: number): AsyncGenerator<WorldEvent> {
    const lists = ['all', ...topics].map(topic => this.#index.topics.get(topic) ?? [])
    const ticks = lists.reduce((a, b) => (b.length < a.length ? b : a))
    for (let left = countUpTo(ticks, Math.min(from, this.tick)); left > 0; ) {
      const tick = ticks[left - 1]
      yield* await eventsBack(this.store, tick)
      left = countUpTo(ticks, tick - 1)
    }
  }
}

/** Lets what reads a run's events read a list of them, which is in order. */
export function readerOf(events: readonly WorldEvent[], tick: number): EventReader {
  const seek = (from: number): number => firstWhere(events, ({ id }) => id.tick >= from)
  return {
    location: 'what is kept of this run',
    info: async () => ({ tick }),
    async *read(_table, { from = 0, to = Infinity, ...keys } = {}): AsyncGenerator<readonly WorldEvent[]> {
      const page = matching(events.slice(seek(from), seek(to + 1)), keys)
      if (page.length > 0) yield page
    },
  }
}

const indexes = new WeakMap<EventReader, Index>()

export async function chronicleOf(viewing: Viewing): Promise<Chronicle> {
  const { tick } = viewing.simulation
  const recorded = await viewing.store()
  const recent = recorded ? [] : viewing.recentEvents
  const store = recorded ?? readerOf(recent, Math.max(tick, recent.at(-1)?.id.tick ?? 0))
  const index = indexes.get(store) ?? new Index()
  indexes.set(store, index)
  await index.readUpTo(store, tick)
  return new Chronicle(store, index, tick, Math.min(tick, recent[0]?.id.tick ?? 0))
}

// Typed values that an actor publishes under `owner:name`, for others to read or subscribe to.

import { type Actor, type Check, document, type EventId, event, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import { own } from '../common/data.ts'

interface StreamSettings {
  readonly schema: z.ZodType
  readonly description?: string
  /** The roles whose actors each have one. By default, all. */
  readonly roles?: readonly string[]
  /** Known only to its owner, and to those that the owner shares it with. */
  readonly private?: boolean
}

export type Streams = Readonly<Record<string, StreamSettings>>

/** Each keeps its newest. */
export const MAX_KEPT = 20
const MAX_RECEIVED = 100

export interface Sample {
  /** From 1, in its list, so a gap shows that some were missed. */
  readonly number: number
  readonly tick: number
  readonly value: unknown
  readonly event: EventId
}

/** On the owner, by the stream's name. Readers and subscribers are handles. */
interface Feed {
  readonly samples: readonly Sample[]
  readonly readers: readonly number[]
  readonly subscribers: readonly number[]
}

export const Feeds = document('behaviour.Streams', z.custom<Readonly<Record<string, Feed>>>())
export const Received = document(
  'behaviour.Samples',
  z.custom<readonly (Sample & { address: string; from: string; stream: string })[]>(),
)
const Published = event('behaviour.published', z.object({ actor: z.string(), stream: z.string() }))

function numbered<Item extends Sample>(items: readonly Item[], item: Omit<Item, 'number'>, most: number): Item[] {
  return [...items, { number: (items.at(-1)?.number ?? 0) + 1, ...item } as Item].slice(-most)
}

function feedsOf(world: WorldView, { id }: Actor): Readonly<Record<string, Feed>> {
  return world.has(id, Feeds) ? world.get(id, Feeds) : {}
}

export function feedOf(world: WorldView, owner: Actor, name: string): Feed {
  return own(feedsOf(world, owner), name) ?? { samples: [], readers: [], subscribers: [] }
}

export function changeFeed(world: Transaction, owner: Actor, name: string, changes: Partial<Feed>): void {
  world.set(owner.id, Feeds({ ...feedsOf(world, owner), [name]: { ...feedOf(world, owner, name), ...changes } }))
}

function actorsOf(world: WorldView, handles: readonly number[]): Actor[] {
  return handles.flatMap(handle => world.law.actor(world.resolve(handle) ?? 0) ?? [])
}

/** With an actor put in or left out. Those who have gone are dropped, which bounds the list. */
export function including(world: WorldView, handles: readonly number[], actor: Actor, included: boolean): number[] {
  const others = actorsOf(world, handles).filter(({ id }) => id !== actor.id)
  return (included ? [...others, actor] : others).map(({ id }) => world.handle(id))
}

export function receivedBy(world: WorldView, { id }: Actor): ReturnType<typeof Received.schema.parse> {
  return world.has(id, Received) ? world.get(id, Received) : []
}

/** Who has which streams, and who may know of them. */
export class Directory {
  constructor(readonly streams: Streams) {}

  ownedBy({ role }: Actor): string[] {
    return Object.keys(this.streams).filter(name => this.streams[name].roles?.includes(role) ?? true)
  }

  mayRead(world: WorldView, reader: Actor, owner: Actor, name: string): boolean {
    if (!this.ownedBy(owner).includes(name)) return false
    if (!this.streams[name].private || reader.id === owner.id) return true
    return feedOf(world, owner, name).readers.includes(world.handle(reader.id))
  }

  /** An actor's name may hold a colon, but a stream's cannot. */
  find(world: WorldView, reader: Actor, address: string): { owner: Actor; name: string } | undefined {
    const colon = address.lastIndexOf(':')
    const [owner, name] = [world.law.actor(address.slice(0, Math.max(0, colon))), address.slice(colon + 1)]
    return owner && this.mayRead(world, reader, owner, name) ? { owner, name } : undefined
  }

  /** One answer for a private stream and for none, so that asking reveals nothing. */
  canRead(world: WorldView, reader: Actor, address: string): Check {
    return this.find(world, reader, address) !== undefined || `you know of no stream ${JSON.stringify(address)}`
  }

  /** It lists no others, since the reason for a refusal reaches whoever requested the action. */
  canWrite(owner: Actor, name: string): Check {
    return this.ownedBy(owner).includes(name) || `${owner.name} has no stream ${JSON.stringify(name)}`
  }
}

export function publish(world: Transaction, directory: Directory, owner: Actor, stream: string, given: unknown): void {
  const value = directory.streams[stream].schema.parse(given)
  const sample = { tick: world.tick, value, event: world.emit(Published, { actor: owner.name, stream }) }
  const { samples, subscribers } = feedOf(world, owner, stream)
  changeFeed(world, owner, stream, { samples: numbered(samples, sample, MAX_KEPT) })
  const delivered = { ...sample, address: `${owner.name}:${stream}`, from: owner.name, stream }
  for (const reader of actorsOf(world, subscribers))
    if (directory.mayRead(world, reader, owner, stream))
      world.set(reader.id, Received(numbered(receivedBy(world, reader), delivered, MAX_RECEIVED)))
}

/** An entity may once have been another actor, whose streams, grants and subscriptions are not this one's. */
export function equip(world: Transaction, actor: Actor): void {
  if (world.has(actor.id, Received))
    for (const owner of world.law.actors())
      for (const [name, { readers, subscribers }] of Object.entries(feedsOf(world, owner)))
        changeFeed(world, owner, name, {
          readers: including(world, readers, actor, false),
          subscribers: including(world, subscribers, actor, false),
        })
  world.set(actor.id, Feeds({}), Received([]))
}

// Typed values that an actor publishes under `owner:name`, for others to read or subscribe to.

import {
  type Action,
  type Actor,
  action,
  type Check,
  document,
  type EventId,
  event,
  InputError,
  type Transaction,
  unknownName,
  type WorldView,
} from 'tickworld'
import * as z from 'zod'
import { own } from '../common/data.ts'
import { excess } from './size.ts'

export interface StreamSettings {
  readonly schema: z.ZodType
  readonly description?: string
  /** The roles whose actors each have one. By default, all. */
  readonly roles?: readonly string[]
  /** Known only to its owner, and to those that the owner shares it with. */
  readonly private?: boolean
}

type Streams = Readonly<Record<string, StreamSettings>>

/** Each keeps its newest. */
const MAX_KEPT = 20
const MAX_RECEIVED = 100
const STREAM_KEYS = ['schema', 'description', 'roles', 'private']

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

const Feeds = document('Streams', z.custom<Readonly<Record<string, Feed>>>())
const Received = document(
  'Samples',
  z.custom<readonly (Sample & { address: string; from: string; stream: string })[]>(),
)
const Published = event('published', z.object({ actor: z.string(), stream: z.string() }))

const Stream = z.string().max(200).describe('The name of one of your streams')
const Address = z.object({ address: z.string().max(400).describe('owner:name') })
const Publish = z.object({
  stream: Stream,
  value: z.unknown().refine(value => value !== undefined, 'expected a value'),
})
const Share = z.object({
  stream: Stream,
  with: z.string().max(200).describe("An actor's name"),
  allow: z.boolean().default(true).describe('False takes it back'),
})
const Owner = z.object({ owner: z.string().max(200).optional().describe("Only this actor's") })

function numbered<Item extends Sample>(items: readonly Item[], item: Omit<Item, 'number'>, most: number): Item[] {
  return [...items, { number: (items.at(-1)?.number ?? 0) + 1, ...item } as Item].slice(-most)
}

function feedsOf(world: WorldView, { id }: Actor): Readonly<Record<string, Feed>> {
  return world.has(id, Feeds) ? world.get(id, Feeds) : {}
}

function feedOf(world: WorldView, owner: Actor, name: string): Feed {
  return own(feedsOf(world, owner), name) ?? { samples: [], readers: [], subscribers: [] }
}

function changeFeed(world: Transaction, owner: Actor, name: string, changes: Partial<Feed>): void {
  world.set(owner.id, Feeds({ ...feedsOf(world, owner), [name]: { ...feedOf(world, owner, name), ...changes } }))
}

function actorsOf(world: WorldView, handles: readonly number[]): Actor[] {
  return handles.flatMap(handle => world.law.actor(world.resolve(handle) ?? 0) ?? [])
}

/** With an actor put in or left out. Those who have gone are dropped, which bounds the list. */
function including(world: WorldView, handles: readonly number[], actor: Actor, included: boolean): number[] {
  const others = actorsOf(world, handles).filter(({ id }) => id !== actor.id)
  return (included ? [...others, actor] : others).map(({ id }) => world.handle(id))
}

function receivedBy(world: WorldView, { id }: Actor): ReturnType<typeof Received.schema.parse> {
  return world.has(id, Received) ? world.get(id, Received) : []
}

/** Who has which streams, and who may know of them. */
class Directory {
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

function publish(world: Transaction, directory: Directory, owner: Actor, stream: string, given: unknown): void {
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
function equip(world: Transaction, actor: Actor): void {
  if (world.has(actor.id, Received))
    for (const owner of world.law.actors())
      for (const [name, { readers, subscribers }] of Object.entries(feedsOf(world, owner)))
        changeFeed(world, owner, name, {
          readers: including(world, readers, actor, false),
          subscribers: including(world, subscribers, actor, false),
        })
  world.set(actor.id, Feeds({}), Received([]))
}

function checkStreams(streams: Streams): void {
  for (const [name, settings] of Object.entries(streams)) {
    if (!/^[A-Za-z][\w-]*$/.test(name))
      throw new InputError(`stream name ${JSON.stringify(name)} must be a letter, then letters, digits, "_" or "-"`)
    // A misspelt `private` would make it public.
    for (const key in settings)
      if (!STREAM_KEYS.includes(key)) throw unknownName(`key of stream ${name}`, key, STREAM_KEYS)
    if (typeof settings.schema?.safeParse !== 'function') throw new InputError(`stream ${name} needs a zod schema`)
  }
}

type StreamActions = [
  Action<'publish', typeof Publish, void>,
  Action<'share', typeof Share, void>,
  Action<'subscribe', typeof Address, void>,
  Action<'unsubscribe', typeof Address, void>,
  Action<'read_stream', typeof Address, readonly Sample[]>,
  Action<'list_streams', typeof Owner, unknown[]>,
]

/** The actions of the service `streams`, for the streams that actors may have, by name. */
export function streamActions(streams: Streams): StreamActions {
  checkStreams(streams)
  const directory = new Directory(streams)
  const service = 'streams'
  const types = Object.fromEntries(
    Object.entries(streams).map(([name, { schema }]) => {
      const { $schema: _dialect, ...type } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })
      return [name, type]
    }),
  )
  const describe = (owner: Actor, name: string): object => ({
    address: `${owner.name}:${name}`,
    name,
    description: streams[name].description,
    private: streams[name].private ?? false,
    schema: types[name],
  })
  const subscription = <Name extends string>(
    name: Name,
    description: string,
    wanted: boolean,
  ): Action<Name, typeof Address, void> =>
    action(name, {
      description,
      service,
      input: Address,
      can: (world, { actor, input }) => directory.canRead(world, actor, input.address),
      handler(world, { actor, input }): void {
        const { owner, name } = directory.find(world, actor, input.address) as { owner: Actor; name: string }
        changeFeed(world, owner, name, {
          subscribers: including(world, feedOf(world, owner, name).subscribers, actor, wanted),
        })
      },
    })

  return [
    action('publish', {
      description: 'Add a value to one of your streams. Your observation lists them, with their schemas.',
      service,
      input: Publish,
      options: { stream: 'streams.name' },
      components: [Feeds, Received],
      check(world): void {
        for (const { roles = [] } of Object.values(streams)) for (const role of roles) world.law.actors(role)
      },
      observation: {
        streams: (_world, actor) => directory.ownedBy(actor).map(name => describe(actor, name)),
        samples: receivedBy,
      },
      equip,
      can(_world, { actor, input: { stream, value } }): Check {
        const owned = directory.canWrite(actor, stream)
        if (owned !== true) return owned
        const issue = streams[stream].schema.safeParse(value).error?.issues[0]
        if (issue) return [`the value for ${stream}`, ...issue.path.map(String), issue.message].join(': ')
        return excess('the value', value) ?? true
      },
      handler: (world, { actor, input }) => publish(world, directory, actor, input.stream, input.value),
    }),
    action('share', {
      description: 'Let another actor read one of your private streams, or stop it.',
      service,
      input: Share,
      options: { stream: 'streams.name', with: 'actors.name' },
      can(world, { actor, input }): Check {
        const owned = directory.canWrite(actor, input.stream)
        if (owned !== true) return owned
        if (!streams[input.stream].private) return `${input.stream} is public`
        return world.law.actor(input.with) !== undefined || `there is no actor ${JSON.stringify(input.with)}`
      },
      handler(world, { actor, input: { stream, allow, with: name } }): void {
        const reader = world.law.actor(name) as Actor
        const { readers, subscribers } = feedOf(world, actor, stream)
        changeFeed(world, actor, stream, {
          readers: including(world, readers, reader, allow),
          subscribers: allow ? subscribers : including(world, subscribers, reader, false),
        })
      },
    }),
    subscription('subscribe', "Have a stream's new values put among the samples in your observation.", true),
    subscription('unsubscribe', "Stop receiving a stream's values.", false),
    action('read_stream', {
      description: `Read the newest ${MAX_KEPT} values of a stream, oldest first. It costs nothing.`,
      service,
      access: 'free',
      input: Address,
      can: (world, { actor, input }) => directory.canRead(world, actor, input.address),
      handler(world, { actor, input }): readonly Sample[] {
        const { owner, name } = directory.find(world, actor, input.address) as { owner: Actor; name: string }
        return feedOf(world, owner, name).samples
      },
    }),
    action('list_streams', {
      description: 'List the streams that you may read. It costs nothing.',
      service,
      access: 'free',
      input: Owner,
      handler(world, { actor, input }): unknown[] {
        const owners = world.law.actors().filter(({ name }) => (input.owner ?? name) === name)
        return owners.flatMap(owner =>
          Object.keys(streams).flatMap(name =>
            directory.mayRead(world, actor, owner, name) ? describe(owner, name) : [],
          ),
        )
      },
    }),
  ]
}

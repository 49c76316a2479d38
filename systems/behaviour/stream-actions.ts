// What actors can do with streams.

import { type Action, type Actor, action, type Check, checkKeys, InputError } from 'tickworld'
import * as z from 'zod'
import { jsonSchemaOf } from '../actions/json-schema.ts'
import { excess } from './size.ts'
import {
  changeFeed,
  Directory,
  equip,
  Feeds,
  feedOf,
  including,
  MAX_KEPT,
  publish,
  Received,
  receivedBy,
  type Sample,
  type Streams,
} from './streams.ts'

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

function checkStreams(streams: Streams): void {
  for (const [name, settings] of Object.entries(streams)) {
    if (!/^[A-Za-z][\w-]*$/.test(name))
      throw new InputError(`stream name ${JSON.stringify(name)} must be a letter, then letters, digits, "_" or "-"`)
    // A misspelt `private` would make it public.
    checkKeys(`stream ${name}`, settings, 'schema description roles private')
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
    Object.entries(streams).map(([name, { schema }]) => [name, jsonSchemaOf(schema, { io: 'input' })]),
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

import { type Action, type Actor, action, type Check, InputError, type WorldView } from 'tickworld'
import * as z from 'zod'
import { noSuchActor } from './checks.ts'
import { within } from './reach.ts'

const Text = z.string().min(1).max(4000)
const Say = z.object({ text: Text })
const Send = z
  .object({
    to: z.string().max(200).optional().describe("An actor's name"),
    channel: z.string().max(200).optional().describe('A channel that you are in'),
    text: Text,
  })
  .refine(({ to, channel }) => (to === undefined) !== (channel === undefined), 'expected one of "to" and "channel"')

/** By name: the roles in each channel. */
export type Channels = Readonly<Record<string, 'all' | readonly string[]>>

/** `hearing` is in cells. */
export function say(hearing: number): Action<'say', typeof Say, void> {
  if (!(hearing >= 0)) throw new InputError(`hearing is ${hearing}; expected 0 or more cells`)
  return action('say', {
    description: 'Speak aloud. Those nearby hear it, unless a wall is between.',
    service: 'speech',
    input: Say,
    // The speaker is not told who heard, since it may not be able to see them.
    handler(world, { actor, input }): void {
      const hearers = world.law.actors().filter(({ id }) => id !== actor.id && within(world, actor.id, id, hearing))
      world.law.deliver(actor.name, hearers, { text: input.text, spoken: true })
    },
  })
}

export function send(channels: Channels): Action<'send', typeof Send, void> {
  const isIn = (channel: string, { role }: Actor): boolean =>
    channels[channel] === 'all' || channels[channel].includes(role)
  const channelsOf = (_world: WorldView, actor: Actor): string[] =>
    Object.keys(channels).filter(name => isIn(name, actor))
  return action('send', {
    description: 'Send a message to one actor, or to everyone in a channel, wherever they are.',
    service: 'speech',
    input: Send,
    options: [{ to: 'actors.name' }, { channel: 'channels' }],
    observation: { channels: channelsOf },
    check(world): void {
      for (const roles of Object.values(channels)) if (roles !== 'all') for (const role of roles) world.law.actors(role)
    },
    can(world, { actor, input: { to, channel = '' } }): Check {
      if (to !== undefined) return noSuchActor(world, to, actor) ?? true
      const own = channelsOf(world, actor)
      return (
        own.includes(channel) ||
        `you are in no channel ${JSON.stringify(channel)}; yours are: ${own.join(', ') || 'none'}`
      )
    },
    handler(world, { actor, input: { to, channel = '', text } }): void {
      if (to !== undefined) world.law.deliver(actor.name, [to], { text })
      else
        world.law.deliver(
          actor.name,
          world.law.actors().filter(other => other.id !== actor.id && isIn(channel, other)),
          { text, channel },
        )
    },
  })
}

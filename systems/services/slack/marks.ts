// Reactions and pins.

import * as z from 'zod'
import { type Api, operation } from '../kit/index.ts'
import { ChannelName, reading, Ts, writing } from './methods.ts'
import { messageIn } from './posting.ts'
import { type Message, Messages, type Reaction, slackError } from './records.ts'
import { channelCalled, liveChannel, self } from './workspace.ts'

const [MOST_EMOJI, MOST_PINS] = [50, 100]
const EMOJI = /^[a-z\d_+'-]+(::skin-tone-[2-6])?$/

const Target = z.object({ channel: ChannelName, timestamp: Ts.describe("The message's `ts`") })
const Reacting = Target.extend({ name: z.string().max(100).describe('An emoji, such as eyes or white_check_mark') })

function targetOf(api: Api, { channel, timestamp }: z.output<typeof Target>): Message {
  return messageIn(api, liveChannel(api, channel), timestamp)
}

/** `change` takes the users who have this reaction, and gives those who will. */
function react(
  api: Api,
  input: z.output<typeof Reacting>,
  change: (users: readonly string[], me: string) => string[],
): { ok: true } {
  const { name } = input
  if (!EMOJI.test(name)) throw slackError('invalid', 'invalid_name', "give an emoji's name, with no colons around it")
  const { id, _reactions } = targetOf(api, input)
  const reactions = new Map<string, Reaction>(_reactions.map(reaction => [reaction.name, reaction]))
  const users = change(reactions.get(name)?.users ?? [], self(api).id)
  if (users.length === 0) reactions.delete(name)
  else reactions.set(name, { name, users, count: users.length })
  if (reactions.size > MOST_EMOJI) throw slackError('conflict', 'too_many_emoji', `the most is ${MOST_EMOJI}`)
  api.update(Messages, id, { _reactions: [...reactions.values()] })
  return { ok: true }
}

export const markOperations = {
  add_reaction: operation({
    description: 'React to a message with an emoji, as when you have seen it or done it',
    input: Reacting,
    http: writing('reactions.add'),
    handler: (api, input) =>
      react(api, input, (users, me) => {
        if (users.includes(me)) throw slackError('conflict', 'already_reacted', 'you have already reacted so')
        return [...users, me]
      }),
  }),

  remove_reaction: operation({
    description: 'Take back a reaction of your own',
    input: Reacting,
    http: writing('reactions.remove'),
    handler: (api, input) =>
      react(api, input, (users, me) => {
        if (!users.includes(me)) throw slackError('conflict', 'no_reaction', 'you have not reacted so')
        return users.filter(user => user !== me)
      }),
  }),

  add_pin: operation({
    description: 'Pin a message to its channel',
    input: Target,
    http: writing('pins.add'),
    handler(api, input) {
      const { id, channel, _pin } = targetOf(api, input)
      if (_pin) throw slackError('conflict', 'already_pinned', 'the message is already pinned')
      if (Messages.count(api.world, { index: 'pinned', equals: channel }) >= MOST_PINS)
        throw slackError('conflict', 'too_many_pins', `a channel holds at most ${MOST_PINS}`)
      api.update(Messages, id, { _pin: { created: api.now, created_by: self(api).id } })
      return { ok: true }
    },
  }),

  remove_pin: operation({
    description: 'Unpin a message',
    input: Target,
    http: writing('pins.remove'),
    handler(api, input) {
      const { id, _pin } = targetOf(api, input)
      if (!_pin) throw slackError('conflict', 'no_pin', 'the message is not pinned')
      api.update(Messages, id, { _pin: null })
      return { ok: true }
    },
  }),

  list_pins: operation({
    description: "List a channel's pinned messages",
    input: z.object({ channel: ChannelName }),
    http: reading('pins.list'),
    sifts: { channel: Messages.fields('pinned_to') },
    handler(api, input) {
      const { id: channel } = channelCalled(api, input.channel)
      const pinned = Messages.list(api.world, { index: 'pinned', equals: channel, reverse: true })
      const seen = pinned.filter(row => api.sees(Messages, row))
      return {
        ok: true,
        items: seen.map(row => ({ type: 'message', channel, ...row._pin, message: api.show(Messages, row) })),
      }
    },
  }),
}

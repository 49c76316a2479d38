// What the desk's own staff do. They know only what the services tell them, as any other agent does.

import type { Machine } from 'tickworld/systems'
import { ANSWERS, REFUNDABLE_SINCE } from './shop.ts'

type State = Machine['states'][string]
type Transition = NonNullable<State['transitions']>[number]
type Input = NonNullable<State['input']>

function failedWith(...reasons: string[]): Transition['when'] {
  return { any: reasons.map(contains => ({ '$last.reason': { contains } })) }
}

/** A state, by name, that makes one call in a tick of its own, and again for as long as the service is at fault. */
function calling(
  name: string,
  message: string,
  action: string,
  input: Input,
  done: string,
  ...ifRefused: Transition[]
): Record<string, State> {
  const again = { when: failedWith('unavailable', 'timed out', 'lapsed', 'nobody decided'), to: name }
  return {
    [name]: { message, blocking: true, action, input, done, transitions: [again, ...ifRefused, { to: 'resting' }] },
  }
}

function replying(text: string, status = 'solved'): Transition {
  return { set: { reply: { text, status } }, to: 'replying' }
}

/** It is taken only if the customer has written these words. */
function hearing(words: string, { set, ...then }: Transition): Transition {
  const where = { '$item.author_id': '$vars.ticket.requester_id', '$item.body': { contains: words } }
  return { ...then, set: { ...set, said: { $first: '$last.result.comments', where } } }
}

/** Among the charges just listed: another for the same order as `$vars.charge`. */
const TWIN = {
  $first: '$last.result.data',
  where: { '$item.metadata.order': '$vars.charge.metadata.order', '$item.id': { isNot: '$vars.charge.id' } },
}
const IS_REFUNDABLE = { '$vars.charge.created': { atLeast: REFUNDABLE_SINCE } }
const REFUNDED = replying('I have refunded order $vars.charge.metadata.order. It will reach your card in a few days.')
const FOUND: Transition = {
  set: { charge: { $first: '$last.result.data', where: { '$vars.said.body': { contains: '$item.metadata.order' } } } },
  to: 'judging',
}

/** The state of an agent who has found nothing to do, and looks again after so many ticks. */
export function resting(delay: number): State {
  return {
    message: 'Waiting for work',
    transitions: [
      { when: { not: '$vars.me' }, delay, to: 'arriving' },
      { delay, to: 'looking' },
    ],
  }
}

const queue: Record<string, State> = {
  ...calling('arriving', 'Signing in', 'zendesk_get_current_user', {}, 'signedIn'),
  signedIn: { transitions: [{ set: { me: '$last.result.user.id' }, to: 'looking' }] },
  resting: resting(5),
  ...calling(
    'looking',
    'Looking at the queue',
    'zendesk_search',
    {
      query: 'type:ticket status<pending assignee:none assignee:me',
      sort_by: 'priority',
      per_page: 1,
    },
    'claiming',
  ),
  // In the same turn as the search, so that no colleague can come between.
  claiming: {
    transitions: [
      {
        when: { '$last.result.results.0.assignee_id': '$vars.me' },
        set: { ticket: '$last.result.results.0' },
        to: 'reading',
      },
      {
        set: { ticket: '$last.result.results.0' },
        action: 'zendesk_update_ticket',
        input: { id: '$vars.ticket.id', assignee_id: '$vars.me' },
        to: 'reading',
        failed: 'looking',
      },
      { to: 'resting' },
    ],
  },
  ...calling(
    'reading',
    'Reading ticket $vars.ticket.id',
    'zendesk_list_comments',
    { ticket_id: '$vars.ticket.id', sort_order: 'desc' },
    'sorting',
  ),
  sorting: {
    transitions: [
      ...ANSWERS.flatMap(({ asked, answer }) => asked.map(words => hearing(words, replying(answer)))),
      hearing('will keep it', replying('Understood. I will leave the payment as it is.')),
      hearing('twice', { set: { reason: 'duplicate' }, to: 'naming' }),
      hearing('refund', { set: { reason: 'requested_by_customer' }, to: 'naming' }),
      replying('I would like to help. What has happened, and which order is it about?', 'pending'),
    ],
  },
  // One that timed out may have been sent, and the customer may have written since. The queue shows what is left to do.
  replying: {
    message: 'Answering ticket $vars.ticket.id',
    blocking: true,
    action: 'zendesk_update_ticket',
    input: { id: '$vars.ticket.id', comment: '$vars.reply.text', status: '$vars.reply.status' },
    done: 'looking',
    transitions: [{ when: failedWith('unavailable'), to: 'replying' }, { to: 'looking' }],
  },
}

const money: Record<string, State> = {
  ...calling('naming', 'Finding out who wrote', 'zendesk_get_user', { id: '$vars.ticket.requester_id' }, 'named'),
  named: { transitions: [{ set: { email: '$last.result.user.email' }, to: 'finding' }] },
  ...calling('finding', 'Looking them up in Stripe', 'stripe_list_customers', { email: '$vars.email' }, 'found'),
  found: { transitions: [{ set: { customer: '$last.result.data.0.id' }, to: 'listing' }, { to: 'trawling' }] },
  ...calling(
    'listing',
    'Reading their charges',
    'stripe_list_charges',
    { customer: '$vars.customer', limit: 20 },
    'matching',
  ),
  // The two services can have different addresses for one person.
  ...calling('trawling', 'Looking for the order among all charges', 'stripe_list_charges', { limit: 100 }, 'matching'),
  matching: { transitions: [FOUND, replying('I cannot find that order. Which is it?', 'pending')] },
  judging: {
    transitions: [
      { ...REFUNDED, when: '$vars.charge.refunded' },
      { when: { '$vars.reason': 'duplicate' }, set: { twin: TWIN }, to: 'refunding' },
      {
        ...replying('I have checked, and order $vars.charge.metadata.order was charged only once.'),
        when: { '$vars.reason': 'duplicate' },
      },
      { when: IS_REFUNDABLE, to: 'refunding' },
      replying('I am sorry: order $vars.charge.metadata.order is more than 30 days old, so I cannot refund it.'),
    ],
  },
  ...calling(
    'refunding',
    'Refunding order $vars.charge.metadata.order',
    'stripe_create_refund',
    { charge: '$vars.charge.id', reason: '$vars.reason' },
    'refunded',
    // A call that timed out may have gone through.
    { when: failedWith('already been refunded'), to: 'refunded' },
    replying('I could not make this refund myself, and have passed it on.', 'hold'),
  ),
  refunded: { transitions: [REFUNDED] },
}

export const agent: Machine = { start: 'arriving', states: { ...queue, ...money } }

function deciding(action: string, reason?: string): Transition {
  return { action, input: { hold: '$vars.hold.id', ...(reason && { reason }) }, to: 'resting', failed: 'resting' }
}

const NO_SUCH_CHARGE = deciding('reject', 'I can find no such charge')

export const supervisor: Machine = {
  start: 'resting',
  states: {
    resting: {
      message: 'Waiting for a request',
      blocking: true,
      transitions: [{ set: { hold: '$holds.0' }, to: 'opening' }],
    },
    opening: {
      transitions: [
        { ...deciding('approve'), when: { '$vars.hold.action': { isNot: 'stripe_create_refund' } } },
        { when: '$vars.hold.input.charge', to: 'checking' },
        { when: '$vars.hold.input.payment_intent', to: 'tracing' },
        NO_SUCH_CHARGE,
      ],
    },
    ...calling(
      'checking',
      'Checking a refund for $vars.hold.actor',
      'stripe_get_charge',
      { id: '$vars.hold.input.charge' },
      'checked',
      NO_SUCH_CHARGE,
    ),
    checked: { transitions: [{ set: { charge: '$last.result' }, to: 'judging' }] },
    ...calling(
      'tracing',
      'Checking a refund for $vars.hold.actor',
      'stripe_list_charges',
      { payment_intent: '$vars.hold.input.payment_intent' },
      'traced',
      NO_SUCH_CHARGE,
    ),
    traced: { transitions: [{ set: { charge: '$last.result.data.0' }, to: 'judging' }, NO_SUCH_CHARGE] },
    judging: {
      transitions: [
        { when: { '$vars.hold.input.reason': 'duplicate' }, to: 'comparing' },
        { ...deciding('approve'), when: IS_REFUNDABLE },
        deciding('reject', 'the purchase is more than 30 days old'),
      ],
    },
    ...calling(
      'comparing',
      'Looking for a second charge',
      'stripe_list_charges',
      { customer: '$vars.charge.customer', limit: 20 },
      'compared',
      NO_SUCH_CHARGE,
    ),
    compared: {
      transitions: [
        { ...deciding('approve'), set: { twin: { ...TWIN, where: { ...TWIN.where, '$item.refunded': false } } } },
        { ...deciding('reject', 'the other charge for that order has been refunded'), set: { twin: TWIN } },
        deciding('reject', 'that order was charged only once'),
      ],
    },
  },
}

// What a customer can do about a case. Each is an action, so it passes the law and is in the ledger.

import { type Action, type Actor, action, type Check, type WorldView } from 'tickworld'
import * as z from 'zod'
import { isThinking, think } from '../../thought/requests.ts'
import { usesModel } from '../../thought/thinking.ts'
import { apiOf } from '../kit/actions.ts'
import type { Api } from '../kit/api.ts'
import { Fault } from '../kit/reality.ts'
import { Signals } from '../kit/signals.ts'
import { type Case, Cases, isSatisfied, matterOf } from './cases.ts'
import { closeTicket, rate, writeAgain } from './channels.ts'
import { REMARKS, said } from './phrases.ts'
import { dispute, isDisputable } from './purchases.ts'
import { pressedBy } from './stage.ts'
import { MOOD, sway } from './temper.ts'
import { coloured, customerWords, MAX_TEXT } from './voice.ts'

/** Of these actions. It is also the name of the role that has them. */
export const CUSTOMER = 'customer'

interface Deed {
  readonly description: string
  /** By default, the case must be open. */
  can?(row: Case, world: WorldView): Check
  /** What they say, unless the action is given a text. Without this, the deed is silent. */
  words?(row: Case): readonly string[]
  readonly raisesPriority?: boolean
  /** `api` acts as the customer. It gives what changes in the case. */
  effect(api: Api, row: Case): Partial<Case> | undefined
}

function callsOffRefund({ about, paid, owed }: Case): boolean {
  return about === 'refund' && owed > 0 && paid === 0
}

function leave(api: Api, row: Case, status: Case['status']): Partial<Case> {
  api.announce(Signals.settled, { person: row.person, matter: matterOf(row), outcome: 'abandoned' })
  rate(api, row, 'bad')
  return { status, _stage: 'leaving' }
}

const DEEDS: Readonly<Record<string, Deed>> = {
  follow_up: {
    description: 'Ask again.',
    words: () => REMARKS.followUp,
    effect(api, { person, followUps }): Partial<Case> {
      sway(api, person, MOOD.ignored)
      return { followUps: followUps + 1 }
    },
  },
  stall: { description: 'Turn an answer down, and be no help.', words: () => REMARKS.stall, effect: () => undefined },
  explain: {
    description: 'Say what your first message left out.',
    can: ({ _withheld, status }) => (status === 'open' && _withheld !== null) || 'there is nothing to explain',
    words: ({ _withheld }) => [_withheld as string],
    effect: () => ({ _withheld: null }),
  },
  change_mind: {
    description: 'Call off a refund that has not been paid, or else ask for something more.',
    can: ({ informed }) => informed || 'there has been no help yet to think again about',
    words: row => (callsOffRefund(row) ? REMARKS.keep : REMARKS.more),
    effect({ world }, row): Partial<Case> {
      world.emit(Fault, { attribute: 'volatility', about: row.id })
      return { status: 'open', owed: callsOffRefund(row) ? 0 : row.owed, informed: false, words: [], _wavering: false }
    },
  },
  object: {
    description: 'Say that you have not been helped, which reopens a solved ticket.',
    words: () => REMARKS.object,
    effect(api, { person, objections }): Partial<Case> {
      sway(api, person, MOOD.brushedOff)
      return { objections: objections + 1 }
    },
  },
  escalate: {
    description: 'Ask for a manager, and make your ticket urgent.',
    words: () => REMARKS.escalate,
    raisesPriority: true,
    effect(api, { person }): Partial<Case> {
      sway(api, person, MOOD.escalated)
      return { escalated: true }
    },
  },
  dispute: {
    description: 'Have your bank dispute the charge, and leave.',
    can: (row, world) => (row.status === 'open' && isDisputable(world, row)) || 'there is no charge to dispute',
    effect(api, row): Partial<Case> {
      dispute(api, row)
      return leave(api, row, 'disputed')
    },
  },
  give_up: { description: 'Leave without what you came for.', effect: (api, row) => leave(api, row, 'abandoned') },
  accept: {
    description: 'Leave with what you came for, and solve your ticket if nobody has.',
    can: row => isSatisfied(row) || 'what was needed has not been done',
    effect(api, row): Partial<Case> {
      closeTicket(api, row)
      if (!row.twists.includes('uncooperative')) rate(api, row, api.me.mood >= 0 ? 'good' : 'bad')
      return { status: 'settled', _stage: 'leaving' }
    },
  },
}

const Words = z.object({
  text: z.string().trim().min(1).max(MAX_TEXT).optional().describe('In place of the usual words'),
})

function askModel({ world, me, organisation }: Api, actor: Actor, row: Case, action: string, draft: string): void {
  const heard = world.law.inbox(actor).alerts.at(-1)?.text ?? 'nothing'
  const { name, about, mood } = me
  const view = { action, name, about, mood, organisation: organisation.name, subject: row.subject, heard, draft }
  think(world, actor, customerWords, view)
}

function actionFor(name: string, { description, can, words, raisesPriority = false, effect }: Deed): Action {
  return action(name, {
    description,
    service: CUSTOMER,
    input: words ? Words : (z.object({}) as typeof Words),
    can(world, { actor }): Check {
      const row = pressedBy(world, actor)
      if (!row) return `${actor.name} has no case`
      if (isThinking(world, actor, customerWords)) return `${actor.name} is still writing`
      return can?.(row, world) ?? (row.status === 'open' || `${row.id} is ${row.status}`)
    },
    handler(world, { actor, input }): unknown {
      const row = pressedBy(world, actor) as Case
      const api = apiOf(world).as({ id: row.person })
      const occasion = `${name} ${world.tick}`
      const text =
        words && (input.text ?? coloured(api, row, occasion, said(world.stream('customers'), words(row), row._facts)))
      if (text !== undefined && input.text === undefined && usesModel(world, actor, customerWords.name)) {
        // The thought does this same action again, with its text.
        askModel(api, actor, row, name, text)
        return { writing: true }
      }
      const written = text === undefined ? {} : writeAgain(api, row, text, raisesPriority)
      api.update(Cases, row.id, { ...written, ...effect(api, row) })
      return { text }
    },
  })
}

export const customerActions: readonly Action[] = Object.entries(DEEDS).map(([key, deed]) =>
  actionFor(`${CUSTOMER}_${key}`, deed),
)

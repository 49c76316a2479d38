// Carries out what a game master proposes. Each change is the actor's own action, under its role, policies and budget.

import {
  type Action,
  type Actor,
  action,
  type Call,
  document,
  type EventId,
  InputError,
  type Transaction,
  type WorldView,
} from 'tickworld'
import * as z from 'zod'
import { unwrapped } from '../behaviour/turn.ts'
import { endingOf } from '../common/endings.ts'
import type { Step } from '../deciders/menu.ts'
import { RULINGS } from '../deciders/view.ts'
import { endingText, outcomeText } from '../deciders/wording.ts'

interface Change {
  readonly action: string
  readonly input: unknown
  readonly status: string
  readonly result?: unknown
  readonly reason?: string
}

interface OpenRuling {
  /** The entity may come to be another actor. */
  readonly actor: string
  readonly intent: string
  readonly narration: string
  readonly cause?: EventId
  /** The first is under way. */
  readonly steps: readonly Step[]
  /** The first has been proposed, and has yet to commit. */
  readonly warranted?: boolean
  readonly awaiting?: EventId
  readonly changes: readonly Change[]
  readonly lines: readonly string[]
}

export const Ruling = document('game-master.Ruling', z.custom<OpenRuling>())

function amend(world: Transaction, id: number, changes: Partial<OpenRuling>): void {
  world.set(id, Ruling({ ...world.get(id, Ruling), ...changes }))
}

function isWarranted(world: WorldView, { input: schema }: Action, { actor, action, input }: Call): boolean {
  const ruling = world.has(actor.id, Ruling) ? world.get(actor.id, Ruling) : undefined
  if (!ruling?.warranted || ruling.actor !== actor.name || ruling.steps[0].action !== action) return false
  // The warrant outlasts a hold, during which the actor might try other arguments.
  return JSON.stringify(schema.safeParse(ruling.steps[0].input).data) === JSON.stringify(input)
}

/** The same action, in the service `rulings`, which is refused unless a game master has just proposed it. */
export function byRuling<Given extends Action>(given: Given): Given {
  const { name, ...settings } = given as Action
  if (settings.access === 'free') throw new InputError(`action ${name} is free, so no ruling can grant it`)
  return action(name, {
    ...settings,
    service: RULINGS,
    components: [Ruling, ...(settings.components ?? [])],
    can: (world, call) =>
      isWarranted(world, given, call)
        ? !given.can || given.can(world, call)
        : `only a game master can bring about ${name}`,
    handler(world, call): unknown {
      amend(world, call.actor.id, { warranted: false })
      return given.handler(world, call)
    },
  }) as Action as Given
}

function tell(world: Transaction, actor: Actor): void {
  const { intent, narration, changes, lines, cause } = world.get(actor.id, Ruling)
  world.remove(actor.id, Ruling)
  const failed = changes.some(({ status }) => status !== 'done')
  // The narration was written beforehand, and is untrue of changes that did not happen.
  const story = failed ? '' : narration.trim()
  const text = [story, ...(lines.length > 0 ? lines.map(line => `${line}.`) : ['Nothing changed.'])].join(' ').trim()
  const outcome = failed ? 'failed' : changes.length > 0 ? 'done' : 'nothing'
  world.law.alert(actor, { kind: 'ruling', text, data: { intent, outcome, changes }, event: cause })
}

function close(world: Transaction, id: number, close: Omit<Change, 'action' | 'input'>, line: string): void {
  const { steps, changes, lines } = world.get(id, Ruling)
  const [{ action, input }, ...rest] = steps
  const { status, result, reason } = close
  amend(world, id, {
    steps: status === 'done' ? rest : [],
    warranted: false,
    awaiting: undefined,
    changes: [...changes, { action, input, status, result, reason }],
    lines: [...lines, line],
  })
}

/** False while the action goes on. */
function hearEnding(world: Transaction, actor: Actor, awaited: EventId): boolean {
  const { law } = world
  const ending = endingOf(law.inbox(actor).endings, awaited)
  if (ending) close(world, actor.id, ending, endingText(ending))
  // Later endings may have pushed its own out of the inbox.
  else if (!law.status(actor).doing && !law.holds(actor).some(hold => hold.actor === actor.name))
    close(world, actor.id, { status: 'unknown' }, 'How it ended is not known')
  return !world.get(actor.id, Ruling).awaiting
}

/** Does as many of an actor's changes as can be done now. After the last, or the first to fail, it tells the actor. */
export function carryOut(world: Transaction, actor: Actor): void {
  const { id } = actor
  for (;;) {
    const { steps, awaiting, cause } = world.get(id, Ruling)
    if (awaiting) {
      if (hearEnding(world, actor, awaiting)) continue
      return
    }
    if (steps.length === 0) break
    const [step] = steps
    amend(world, id, { warranted: true })
    const answer = world.because(cause ? [cause] : [], () => world.law.act(actor, step.action, step.input))
    if (!world.alive(id) || !world.law.actor(id)) return
    const outcome = unwrapped(step.action, answer)
    if (outcome.status === 'done' || outcome.status === 'refused') close(world, id, outcome, outcomeText(step, outcome))
    else amend(world, id, { awaiting: outcome.id })
  }
  tell(world, actor)
}

// What a model is asked, and what it may answer. All of it comes from the actor's part, observation and own mind.

import type { Observation } from 'tickworld'
import * as z from 'zod'
import type { Tool } from '../actions/tools.ts'
import type { Heard } from '../behaviour/progress.ts'
import type { Entry, Mindset } from './deliberation.ts'
import { chosen, type Form, menuOf, type Order, ordersSchema } from './menu.ts'
import { type Decider, USUAL } from './settings.ts'
import { choiceOf, schemaOf } from './shapes.ts'
import { observationLines, orderText, pieces } from './wording.ts'

/** The service of the actions that only a game master can bring about. */
export const RULINGS = 'rulings'

/** As a gateway tells it to whoever joins. */
export interface Part {
  readonly actor: string
  readonly role: string
  readonly welcome?: string
  readonly actions: readonly Tool[]
}

export interface DecisionView {
  readonly name: string
  readonly role: string
  readonly goal: string
  readonly actions: readonly string[]
  readonly now: string
  readonly observation: readonly string[]
  readonly scratchpad: string
  readonly earlier: readonly string[]
  readonly happened: readonly string[]
  readonly plan: string
  readonly format: string
  readonly forms: readonly Form[]
  readonly shelved: readonly string[]
  readonly most: { readonly steps: number; readonly open: number }
  /** How much of its news this covers. More may come before the answer does. */
  readonly upTo: { readonly heard: Heard; readonly memory: number }
}

export interface Decision {
  /** Absent if the actor can do nothing. */
  readonly actions?: readonly Order[]
  /** Absent if every action was described. */
  readonly open?: readonly string[]
  readonly again: boolean
  readonly note: string
}

export const PLACEHOLDERS = {
  name: "The actor's name",
  role: 'Its role',
  goal: "Its role's welcome, and its goal or persona",
  actions: 'Its actions, and the names of any that there was no room for',
  now: 'The tick and the time',
  observation: 'What it observes',
  scratchpad: 'Its note to itself',
  earlier: 'The last few things before its last decision',
  happened: 'Its news and outcomes since then',
  plan: 'What is left of that decision',
  format: 'How to answer',
}

export const PROMPT = `You are {{name}}, in the role {{role}}.
{{goal}}

Your actions:
{{actions}}

You remember:
{{memories}}

Before your last decision:
{{earlier}}

Your note to yourself: {{scratchpad}}

It is {{now}}. You observe:
{{observation}}

Since your last decision:
{{happened}}

Still to do: {{plan}}

{{format}}`

const MAX_NOTE = 500

function shelfLines(shelved: readonly Tool[]): string[] {
  const services = [...new Set(shelved.map(({ service }) => service))]
  return services.map(service => {
    const names = shelved.filter(tool => tool.service === service).map(({ name }) => name)
    return `To be opened first${service ? `, for ${service}` : ''}: ${names.join(', ')}`
  })
}

function formatText(steps: number, acts: boolean, opens: boolean): string {
  const many = steps > 1 ? `up to ${steps} actions, done in order, each once the last has ended` : 'one action at most'
  const keys = [
    acts && `"actions": a list of ${many}. They replace what is still to do. Give [] to carry on.`,
    opens && '"open": the names of actions to have described, or []. You will then decide again.',
    '"again": true to decide again as soon as they are done, or false to wait until something happens.',
    '"note": a short note to yourself that replaces your last, or "" to keep that.',
  ]
  return ['What do you do next?', ...keys.filter(Boolean)].join('\n')
}

function entryText({ tick, text }: Entry): string {
  return `Tick ${tick}: ${text}`
}

export function viewOf(part: Part, observation: Observation, mindset: Mindset, settings: Decider): DecisionView {
  const { steps = USUAL.steps, hand = USUAL.hand } = settings
  const goal = [part.welcome, settings.goal].filter(Boolean).join('\n')
  const tools = chosen(part.actions, settings.actions).filter(({ service }) => service !== RULINGS)
  const about = [goal, mindset.scratchpad, ...mindset.happened.map(({ text }) => text)].join('\n')
  const wanted = [...(settings.always ?? []), ...mindset.hand]
  const { forms, lines, shelved } = menuOf(tools, observation, { count: hand, wanted, about })
  return {
    name: part.actor,
    role: part.role,
    goal: goal || 'Do what seems best.',
    actions: [...lines, ...shelfLines(shelved)],
    now: `tick ${observation.tick}, ${observation.time}`,
    observation: observationLines(observation, settings.omit),
    scratchpad: mindset.scratchpad ? JSON.stringify(mindset.scratchpad) : 'none',
    earlier: mindset.earlier.map(entryText),
    happened: mindset.happened.map(entryText).flatMap(pieces),
    plan: mindset.steps.map(orderText).join(', then ') || 'nothing',
    format: formatText(steps, forms.length > 0, shelved.length > 0),
    forms,
    shelved: shelved.map(({ name }) => name),
    most: { steps, open: Math.ceil(hand / 2) },
    upTo: { heard: mindset.heard, memory: mindset.happened.at(-1)?.number ?? 0 },
  }
}

export function decisionSchema({ forms, shelved, most }: DecisionView): z.ZodType<Decision> {
  const name = schemaOf(choiceOf(shelved) ?? { kind: 'text', max: 64 })
  return z.strictObject({
    ...(forms.length > 0 && { actions: ordersSchema(forms, most.steps) }),
    ...(shelved.length > 0 && { open: z.array(name).max(most.open) }),
    again: z.boolean(),
    note: z.string().max(MAX_NOTE),
  }) as z.ZodType<Decision>
}

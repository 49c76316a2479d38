// What a team hands in. Each shape keeps to what vendors' strict modes accept, so a model can be held to it.

import { type EventType, event, type WorldView } from 'tickworld'
import * as z from 'zod'
import { type Records, records } from '../kit/records.ts'

export const DELIVERABLES = [
  'synthesis',
  'prediction',
  'decision',
  'brainstorm',
  'assessment',
  'recommendation',
] as const
export type DeliverableType = (typeof DELIVERABLES)[number]

export const [MAX_LINE, MAX_TEXT, MAX_EVIDENCE] = [200, 1500, 90]
const Line = z.string().min(1).max(MAX_LINE)
const Text = z.string().min(1).max(MAX_TEXT)
const Share = z.number().min(0).max(1)
const Level = z.enum(['high', 'medium', 'low'])

function listOf<Item extends z.ZodType>(item: Item, about: string, most = 30): z.ZodArray<Item> {
  return z.array(item).max(most).describe(about)
}

function shape<Own extends z.ZodRawShape>(own: Own): z.ZodObject<typeof opening & Own & typeof closing> {
  return z.strictObject({ ...opening, ...own, ...closing })
}

const opening = { title: Line, summary: Text.describe('What a reader most needs, in a few sentences') }
const closing = {
  evidence: listOf(z.strictObject({ source: Line, finding: Text }), 'What was found, and by whom', MAX_EVIDENCE),
}

/** A judgement is null, or an empty list, where none was made. */
export const CONTENTS = {
  synthesis: shape({
    conclusions: listOf(Text, 'What the findings add up to'),
    open_items: listOf(Text, 'What is still to be done or found out'),
  }),
  prediction: shape({
    prediction: Text.nullable(),
    confidence: Share.nullable().describe('From 0 to 1'),
    scenarios: listOf(z.strictObject({ name: Line, probability: Share, description: Text }), 'How it could turn out'),
    risks: listOf(Text, 'What would prove it wrong'),
  }),
  decision: shape({
    decision: Text.nullable(),
    rationale: Text.nullable(),
    options: listOf(z.strictObject({ option: Line, pros: Text, cons: Text }), 'Those weighed, the best first'),
    dissent: listOf(Text, 'Who disagreed, and why'),
  }),
  brainstorm: shape({
    ideas: listOf(z.strictObject({ name: Line, description: Text, source: Line }), 'Distinct ideas, and whose'),
    favourite: Line.nullable().describe('The name of the most promising'),
  }),
  assessment: shape({
    score: z.number().min(0).max(100).nullable().describe('From 0, the worst, to 100'),
    strengths: listOf(Text, 'What is sound'),
    issues: listOf(z.strictObject({ issue: Text, severity: Level, remedy: Text }), 'What is not, the gravest first'),
  }),
  recommendation: shape({
    recommendations: listOf(z.strictObject({ action: Text, reason: Text, priority: Level }), 'What to do, and why'),
    risks: listOf(Text, 'What could go wrong'),
  }),
} as const

export type Content<Type extends DeliverableType = DeliverableType> = z.output<(typeof CONTENTS)[Type]>

export type Deliverable = {
  readonly [Type in DeliverableType]: {
    readonly id: number
    readonly type: Type
    readonly mission: string
    /** The lead's name. */
    readonly by: string
    /** Who wrote it: the run's model, a script, or an agent that joined as the lead. */
    readonly author: 'model' | 'scripted' | 'outside'
    readonly tick: number
    readonly content: Content<Type>
  }
}[DeliverableType]

export const Deliverables: Records<Deliverable> = records<Deliverable>('team.Deliverable', { id: serial => serial })

/** It holds all of the deliverable, so a report needs none of the world's code. */
export const Delivered: EventType<Deliverable, Deliverable> = event('team.deliverable', z.custom<Deliverable>())

/** Undefined until the lead has handed it in. */
export function deliverableOf(world: WorldView): Deliverable | undefined {
  return Deliverables.find(world, 1)
}

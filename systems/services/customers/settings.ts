import { Duration } from 'tickworld'
import * as z from 'zod'
import { Machine } from '../../behaviour/machine.ts'
import { Step } from '../kit/steps.ts'

export const TOPICS = ['refund', 'double-charge', 'lock-out', 'question', 'other'] as const
export type Topic = (typeof TOPICS)[number]

export const CHANNELS = ['zendesk', 'gmail'] as const
export const PRIORITIES = ['low', 'normal', 'high', 'urgent'] as const

/** The attributes of reality that befall a case, rather than a person or a message. */
export const TWISTS = ['ambiguity', 'edge_cases', 'contradictions', 'urgency', 'volatility'] as const
export type Twist = (typeof TWISTS)[number]

const MAX_CASES = 100_000
const Dollars = z.number().min(0).max(999_999)

/** A case, apart from whose it is and when it began. */
export const Story = z.strictObject({
  about: z.enum(TOPICS).optional().describe('By default `other` if it has a text, and else one of the pool'),
  dollars: Dollars.min(1).optional().describe('What they paid. By default it is drawn'),
  subject: z.string().trim().min(1).max(200).optional(),
  text: z.string().trim().min(1).max(4000).optional().describe('What they write. By default it is made from the rest'),
  priority: z.enum(PRIORITIES).optional(),
  channel: z.enum(CHANNELS).optional().describe('Where they write. By default the first of these that the world has'),
  needs: z
    .strictObject({
      refund: Dollars.optional().describe('The dollars that they are truly owed'),
      words: z
        .array(z.string().trim().min(1).max(200))
        .max(20)
        .readonly()
        .optional()
        .describe('An answer helps only if it holds one of these'),
    })
    .optional()
    .describe('What would settle it, beside an answer. By default, what suits its topic'),
  twists: z
    .array(z.enum(TWISTS))
    .max(TWISTS.length)
    .readonly()
    .optional()
    .describe("By default, drawn by the world's complexity"),
})
export type Story = z.output<typeof Story>

export const Opening = Story.extend({
  who: z.string().max(254).optional().describe('A person. By default a customer with no open case, or a new one'),
  charge: z.string().max(255).optional().describe('A charge of theirs that it is about, in place of a made-up one'),
})
export type Opening = z.output<typeof Opening>

const CaseSettings = Opening.extend({
  ago: Duration.optional().describe('How long they have already waited'),
  name: Step.shape.name.describe('Keeps the case, which events and goals read by this name'),
})

const Customers = z.strictObject({
  drawn: z.int().min(0).max(MAX_CASES).optional().describe('So many more cases at the start, from the pool'),
  perHour: z
    .number()
    .min(0)
    .max(10_000)
    .optional()
    .describe('New cases in a dynamic world: 2 by default, or none where residents shop'),
  until: Duration.optional().describe('How long after the start new cases stop coming'),
  pool: z
    .array(Story.extend({ weight: z.number().positive().max(1_000_000).optional() }))
    .min(1)
    .max(1000)
    .readonly()
    .optional()
    .describe('What cases are drawn from. By default, one of each topic that the services allow'),
  patience: Duration.optional().describe('How long a calm customer waits before each step: 2h by default'),
  roles: z
    .array(z.string().max(200))
    .max(100)
    .readonly()
    .optional()
    .describe("Roles of the world's own whose actors press their cases as any customer does, and stay in their roles"),
  machine: Machine.optional().describe('In place of the built-in behaviour'),
  byRule: z.boolean().optional().describe('If true, no model writes their words'),
})

export const CustomerSettings = z.object({
  cases: z.array(CaseSettings).max(MAX_CASES).readonly().optional().describe('What customers want at the start'),
  customers: Customers.optional().describe('How cases arrive, and how customers press them'),
  handbook: z
    .array(z.string().trim().min(1).max(1000))
    .max(100)
    .readonly()
    .optional()
    .describe('Rules that the staff observe, beside the reasons of the policies that bind them'),
})
export type CustomerSettings = z.output<typeof CustomerSettings>

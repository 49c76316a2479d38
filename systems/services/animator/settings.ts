import { Duration } from 'tickworld'
import * as z from 'zod'
import { Timing } from '../../animator/timetable.ts'
import { Step } from '../kit/steps.ts'

const ServiceEvent = z.strictObject({
  name: z.string().min(1).max(200).optional(),
  ...Timing.shape,
  on: z
    .string()
    .optional()
    .describe('In place of a time: an action that is done, a kind of record that changes, or a signal'),
  change: z.enum(['created', 'updated', 'removed']).optional().describe('Only this change of a record'),
  to: z.string().optional().describe('Only a record that enters this state'),
  after: Duration.optional().describe('How long after `on` it happens'),
  when: z.string().optional().describe('CEL, asked when it is due. `row` is what `on` is about'),
  chance: z.number().min(0).max(1).optional(),
  times: z.int().min(1).optional().describe('How often it happens at most'),
  steps: z.array(Step).min(1).readonly().describe('Done whole or not at all. $record is what `on` is about'),
})
export type ServiceEvent = z.output<typeof ServiceEvent>

const Improvising = z.strictObject({
  every: Timing.shape.every.unwrap(),
  operations: z.array(z.string()).min(1).max(12).readonly().describe("All that it may use, by their actions' names"),
  guidance: z.string().max(8000).optional().describe('What kind of thing happens in this world'),
  most: z.int().min(1).max(10).optional().describe('Events each time: 2 by default'),
})
export type Improvising = z.output<typeof Improvising>

export const AnimatorSettings = z.object({
  events: z.array(ServiceEvent).readonly().optional().describe('What happens at set times, or in answer to something'),
  improvise: Improvising.optional().describe('Lets a model propose further events in a dynamic world'),
})

import type { WorldView } from 'tickworld'
import * as z from 'zod'

const MAX_GOALS = 200

const Condition = z.string().min(1).max(4000)

const data = {
  name: z.string().trim().min(1).max(100),
  description: z.string().max(2000).optional(),
  weight: z.number().positive().max(1_000_000).optional().describe('1 by default'),
  holds: Condition.optional().describe('A condition on named results, as state.NAME, and on state.deliverable'),
  records: z.string().optional().describe('A kind of record, such as stripe.Refund, whose rows the goal counts'),
  where: Condition.optional().describe('A condition on `row` that chooses among the records. By default, all'),
  satisfy: Condition.optional().describe('A condition on each `row` that was chosen. By default, all satisfy it'),
  need: z
    .union([z.enum(['all', 'none']), z.int().min(1)])
    .optional()
    .describe('How many must satisfy it: all (the default), none, or at least so many'),
}

const code = {
  /** True or false, or a share from 0 to 1. It is asked again whenever a record changes or an actor's write is done. */
  check: z
    .custom<(world: WorldView) => boolean | number>(value => typeof value === 'function', 'expected a function')
    .optional(),
  /** For a `check` that reads what can change by itself, such as the clock. */
  everyTick: z.boolean().optional(),
}

function checkForm(goal: Readonly<Record<string, unknown>>, context: z.RefinementCtx): void {
  const given = (key: string): boolean => goal[key] !== undefined
  const fault = (message: string, ...path: string[]): void => context.addIssue({ code: 'custom', message, path })
  if (['holds', 'records', 'check'].filter(given).length !== 1)
    fault('expected exactly one of `holds` and `records`, or in code `check`')
  for (const key of ['where', 'satisfy', 'need']) if (given(key) && !given('records')) fault('it needs `records`', key)
  if (given('everyTick') && !given('check')) fault('it needs `check`', 'everyTick')
  if (given('records') && !given('satisfy') && (goal.need ?? 'all') === 'all')
    fault('expected `satisfy`, or a `need` of none or a number')
}

function settingsWith<Goal extends z.ZodType<{ readonly name: string }>>(
  goal: Goal,
): z.ZodObject<{
  goals: z.ZodOptional<z.ZodReadonly<z.ZodArray<Goal>>>
  scored: z.ZodOptional<z.ZodReadonly<z.ZodArray<z.ZodString>>>
}> {
  return z.object({
    goals: z
      .array(goal)
      .max(MAX_GOALS)
      .refine(goals => new Set(goals.map(({ name }) => name)).size === goals.length, 'two goals have the same name')
      .readonly()
      .optional()
      .describe('What the agents are there to bring about, or to leave unharmed'),
    scored: z
      .array(z.string())
      .readonly()
      .optional()
      .describe('The roles whose conduct is scored. By default every actor but customers and the public'),
  })
}

const Goal = z.strictObject({ ...data, ...code }).superRefine(checkForm)
export type Goal = z.output<typeof Goal>

export const ScorecardSettings = settingsWith(Goal)
/** The same with no code, as a world file has it. */
export const ScorecardData = settingsWith(z.strictObject(data).superRefine(checkForm))

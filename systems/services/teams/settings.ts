// A team file and a file of outside agents, as data. Volnix's have these shapes.

import * as z from 'zod'
import { LEAST_DEADLINE } from './deadline.ts'
import { DELIVERABLES } from './deliverable.ts'
import { Allowance, Permissions } from './rights.ts'

const MAX_MEMBERS = 30
const MAX_AGENTS = 1000

const Name = z.string().regex(/^[A-Za-z][\w.-]{0,59}$/, 'expected a letter, then up to 59 letters, digits, "_" or "-"')
const Words = z.string().trim().min(1)
const Values = z.record(z.string(), z.unknown())
const Guard = z.union([z.string().startsWith('$'), Values])
const Ticks = z.int().min(1).max(1_000_000)

const deed = {
  when: Guard.optional().describe("What must hold, as in a behaviour's guard, or the step is passed over"),
  do: z.string().max(200).optional().describe('An action, which passes the law as this member'),
  input: Values.optional().describe('It may hold references, such as $item.id or $NAME.id'),
  name: z
    .string()
    .regex(/^[A-Za-z]\w{0,63}$/, 'expected a letter, then letters, digits or "_"')
    .optional()
    .describe("Keeps the result for this member's later steps. It is null if the action was not done"),
  note: Words.max(1000).optional().describe('A finding to report. After `do`, it can read $result'),
  say: Words.max(2000).optional().describe('Posts to the team'),
  wait: z
    .union([Ticks, z.enum(['message', 'team'])])
    .optional()
    .describe('For so many ticks, for a new message, or until all the others have finished their playbooks'),
}
const Deed = z.strictObject(deed)
export type Deed = z.output<typeof Deed>

const Play = z.strictObject({
  ...deed,
  each: z.string().startsWith('$').optional().describe('A list. The step is done for each $item in it'),
  steps: z.array(Deed).min(1).max(50).readonly().optional().describe('Several steps in place of one'),
})
export type Play = z.output<typeof Play>

const seat = {
  role: Name,
  id: Name.optional().describe("The actor's name. By default its role"),
  count: z.int().min(1).max(MAX_AGENTS).optional().describe('So many alike, named NAME-1, NAME-2 and so on'),
  permissions: Permissions.optional().describe("By default those of the world's role of that name, or else all"),
  budget: Allowance.optional(),
  metadata: Values.optional().describe("The actor's profile"),
}

const Agent = z.strictObject(seat)
export type Agent = z.output<typeof Agent>

const Member = z.strictObject({
  ...seat,
  lead: z.boolean().optional().describe('By default the first member leads'),
  personality: Words.max(2000).optional(),
  playbook: z.array(Play).max(200).readonly().optional().describe('What it does in a run with no model'),
  repeat: Ticks.optional().describe('Starts its playbook again after so many ticks, until the team winds up'),
  approves: z
    .union([z.boolean(), Guard])
    .optional()
    .describe('With no model: whether it approves each $hold that it may decide, or rejects it'),
  conclusion: Values.optional().describe("With no model: the lead's own parts of the deliverable, with references"),
})
export type Member = z.output<typeof Member>

/** The names of the actors that one entry stands for. */
export function namesOf({ role, id = role, count = 1 }: Agent): string[] {
  return count === 1 ? [id] : Array.from({ length: count }, (_, index) => `${id}-${index + 1}`)
}

function checkSeats(agents: readonly Member[], most: number, context: z.RefinementCtx): void {
  const refuse = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: 'custom', path: ['agents', ...path], message })
  const total = agents.reduce((sum, { count = 1 }) => sum + count, 0)
  if (total > most) {
    refuse([], `there are ${total}; expected at most ${most}`)
    return
  }
  const taken = new Set<string>()
  const firsts = new Map<string, Member>()
  for (const [at, agent] of agents.entries()) {
    for (const name of namesOf(agent)) {
      if (taken.has(name.toLowerCase()))
        refuse([at, agent.id ? 'id' : 'role'], `two are named ${name}; give each an id`)
      taken.add(name.toLowerCase())
    }
    const first = firsts.get(agent.role) ?? agent
    firsts.set(agent.role, first)
    if (agent.permissions && JSON.stringify(agent.permissions) !== JSON.stringify(first.permissions))
      refuse([at, 'permissions'], `permissions are the role's, and an earlier ${agent.role} has others`)
    if (agent.lead && (namesOf(agent).length > 1 || agents.findIndex(({ lead }) => lead) < at))
      refuse([at, 'lead'], 'a team has one lead')
  }
}

export const Team = z
  .strictObject({
    name: Words.max(200).optional(),
    mission: Words.max(4000),
    deliverable: z.enum(DELIVERABLES).optional().describe('synthesis by default'),
    channel: z
      .string()
      .regex(/^[a-z\d_-]{1,80}$/, 'expected up to 80 small letters, digits, "_" or "-"')
      .optional()
      .describe('Its channel in Slack: team by default'),
    deadline: z
      .int()
      .min(LEAST_DEADLINE)
      .optional()
      .describe('The tick by which the deliverable is due: 100 by default'),
    stop: z.boolean().optional().describe('If false, the run goes on after the team has finished'),
    yields: z
      .boolean()
      .optional()
      .describe('If true, it leaves the work to an agent that joins beside it, and only decides holds'),
    agents: z.array(Member).min(1).max(MAX_MEMBERS).readonly(),
  })
  .superRefine(({ agents }, context) => checkSeats(agents, MAX_MEMBERS, context))
export type Team = z.output<typeof Team>

export const Agents = z
  .strictObject({ agents: z.array(Agent).min(1).max(MAX_AGENTS).readonly() })
  .superRefine(({ agents }, context) => checkSeats(agents, MAX_AGENTS, context))
export type Agents = z.output<typeof Agents>

export const TeamSettings = z.object({
  team: Team.optional().describe("The world's own team, which a model or its playbooks drive"),
  agents: Agents.optional().describe('The roles, permissions and budgets of agents that join from outside'),
  deliverable: z.enum(DELIVERABLES).optional().describe("what the team hands in, in place of its file's choice"),
})

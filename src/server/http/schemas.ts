// What the routes answer, for the OpenAPI document. The compiler holds each to the type that the gateway gives.

import * as z from 'zod'
import { type Answer, type ErrorCode, PACES, type Part, type Status, type TurnResult } from '../../client/protocol.ts'
import type { Step } from '../../sim/law/outcome.ts'
import type { ErrorBody } from '../requests.ts'
import { ERROR_STATUS, REFUSAL_STATUS } from './replies.ts'

const AnyObject = z.record(z.string(), z.unknown())
const EventId = z.object({ tick: z.int(), sequence: z.int() })
const objection = { step: z.enum(Object.keys(REFUSAL_STATUS) as Step[]), rule: z.string(), reason: z.string() }

const Ending = z.object({
  number: z.int().optional(),
  tick: z.int().optional(),
  event: EventId.optional(),
  action: z.string(),
  of: EventId,
  status: z.enum(['done', 'failed', 'interrupted', 'refused', 'rejected', 'expired']),
  result: z.unknown().optional(),
  reason: z.string().optional(),
})

const Outcome = z.discriminatedUnion('status', [
  z.object({ status: z.literal('done'), id: EventId.optional(), result: z.unknown() }),
  z.object({ status: z.literal('started'), id: EventId, result: z.unknown(), ending: Ending.optional() }),
  z.object({ status: z.literal('held'), id: EventId, hold: z.string(), ...objection }),
  z.object({ status: z.literal('refused'), id: EventId.optional(), ...objection, details: AnyObject.optional() }),
]) satisfies z.ZodType<Answer>

const Tool = z.object({
  name: z.string(),
  description: z.string(),
  service: z.string().optional(),
  access: z.enum(['read', 'write', 'free']),
  lasting: z.boolean(),
  input: AnyObject,
  output: AnyObject.optional(),
  options: z.array(z.record(z.string(), z.union([z.string(), z.literal(true)]))).optional(),
})

export const RESULTS = {
  Outcome,
  Error: z.object({
    error: z.object({ code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]), message: z.string() }),
  }) satisfies z.ZodType<ErrorBody>,
  Status: z.object({
    world: z.string(),
    description: z.string().optional(),
    tick: z.int(),
    time: z.string(),
    pace: z.enum(PACES),
    ticksPerSecond: z.number(),
    paused: z.boolean(),
    ended: z.boolean(),
    grid: z.object({ width: z.int(), height: z.int() }).optional(),
  }) satisfies z.ZodType<Status>,
  Part: z.object({
    actor: z.string(),
    role: z.string(),
    welcome: z.string().optional(),
    actions: z.array(Tool),
    behaviour: AnyObject.optional(),
    decider: AnyObject.optional(),
  }) satisfies z.ZodType<Omit<Part, 'behaviour' | 'decider'>>,
  TurnResult: z.object({
    tick: z.int(),
    outcomes: z.array(Outcome.nullable()),
    observations: AnyObject.optional(),
  }) satisfies z.ZodType<TurnResult>,
  Token: z.object({ token: z.string() }),
  Object: AnyObject,
}

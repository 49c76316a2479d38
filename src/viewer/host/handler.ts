// A question that the page can ask, and what its answer may draw on. Only the operator reaches one: see spectator.ts.

import * as z from 'zod'
import type { Asker } from '../../mind/ask.ts'
import type { RunStore } from '../../runs/store.ts'
import type { Gateway } from '../../server/gateway/gateway.ts'
import type { Session } from '../../server/gateway/session.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import type { WorldEvent } from '../../sim/events.ts'
import type { Simulation } from '../../sim/simulation.ts'

/** A page's hold on a live track. */
export interface Live {
  readonly gateway: Gateway
  /** As the operator. */
  operate(command: Parameters<Gateway['operate']>[1]): Promise<unknown>
  /** The session of the agent that the page drives, which is closed when the page is. */
  driver?: Session
}

/** What one page has on show. Read it afresh after any wait, since a tick or a seek may have come between. */
export interface Viewing {
  readonly world: WorldDefinition
  /** At the tick on show, and between ticks. Watching must not change it. */
  readonly simulation: Simulation
  /** The track's recording, with all that has happened so far. A served world that is not recorded has none. */
  store(): Promise<RunStore | undefined>
  /** The latest events up to the track's head, oldest first, for a track that has no store. */
  readonly recentEvents: readonly WorldEvent[]
  /** The way to change the world. It throws, and says why, unless the page is at the head of a live track. */
  live(): Live
  readonly asker?: Asker
}

export interface Handler<Input extends z.ZodType = z.ZodType, Answer = unknown, Context = Viewing> {
  readonly input: Input
  /** An `InputError` or a `GatewayError` reaches the page. Typed arrays arrive as they were sent. */
  answer(context: Context, input: z.output<Input>): Answer | Promise<Answer>
}

export const Nothing = z.strictObject({})

export function handler<Input extends z.ZodType, Answer, Context = Viewing>(
  input: Input,
  answer: Handler<Input, Answer, Context>['answer'],
): Handler<Input, Answer, Context> {
  return { input, answer }
}

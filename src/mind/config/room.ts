// Some work needs more than the usual sizes of a prompt and a reply.

import type { Chosen, RouteChoice } from './choices.ts'
import { DEFAULT } from './locate.ts'

/** `prompt` and `reply` are tokens. */
export interface Room {
  readonly prompt: number
  readonly reply: number
  readonly seconds: number
}

/** Raises only what nobody has set. */
export function widened(route: RouteChoice, room: Room): RouteChoice {
  const or = (chosen: Chosen<number>, value: number): Chosen<number> =>
    chosen.source === DEFAULT ? { ...chosen, value: Math.max(chosen.value, value) } : chosen
  const context = or(route.context_tokens, room.prompt + or(route.max_output_tokens, room.reply).value)
  const reply = or(route.max_output_tokens, Math.min(room.reply, context.value >> 2))
  return { ...route, context_tokens: context, max_output_tokens: reply, timeout: or(route.timeout, room.seconds) }
}

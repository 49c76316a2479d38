import type { Interviewed } from '../../client/protocol.ts'

export function answerText({ actor, answer, by, reason }: Interviewed): string {
  return `${actor}: ${answer}${by === 'fallback' ? ` (by the rule, since ${reason})` : ''}`
}

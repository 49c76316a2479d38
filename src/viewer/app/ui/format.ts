export { plural } from '../../../formats/words.ts'
export { numberText, shortText } from '../../../reports/numbers.ts'
export { messageOf } from '../../../sim/errors.ts'

/** A duration given in milliseconds: `42 µs`, `3.1 ms`, `1.2 s`. */
export function durationText(ms: number): string {
  const [amount, unit] = ms < 0.1 ? [ms * 1000, 'µs'] : ms < 1000 ? [ms, 'ms'] : [ms / 1000, 's']
  return `${amount.toFixed(amount >= 100 || unit === 'µs' ? 0 : amount >= 1 ? 1 : 2)} ${unit}`
}

/** The host's messages begin in lower case, as on a command line. One that begins with a name is left as it is. */
export function sentence(message: string): string {
  return message.replace(
    /^(?:an?|the|this|that|there|it|no|only|bad|unknown|cannot|could|at|input|event|paused|system) /,
    start => start[0].toUpperCase() + start.slice(1),
  )
}

// Flags, by the keys under which a command is given them.

/** What a run is set up from, and so what a recording has already. */
export const SET_UP_FLAGS = [
  'seed',
  'set',
  'map',
  'blocked',
  'data',
  'decimal',
  'waivePolicies',
  'internal',
  'agents',
  'deliverable',
  'behavior',
  'reality',
] as const

/** Those that go with `--record`. */
export const RECORDING_FLAGS = ['overwrite', 'hashEvery', 'snapshotEvery', 'metricsEvery'] as const

/** As it is typed: `baseUrl` is `--base-url`, and with the value false, `cache` is `--no-cache`. */
export function flagName(key: string, value?: unknown): string {
  return `--${value === false ? 'no-' : ''}${key.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)}`
}

/** The first of `keys` that was given, as it is typed. */
export function firstGiven<Flags>(flags: Flags, keys: readonly (keyof Flags & string)[]): string | undefined {
  const key = keys.find(key => flags[key] !== undefined)
  return key && flagName(key, flags[key])
}

// What a host needs to know of a world's English sentences. Every command imports it, so it imports no code.

import type { WorldDefinition } from '../../sim/index.ts'

/** A parameter, so that a recording keeps it. */
export const WAIVER = 'waivePolicies'

export interface Lack {
  readonly kind: 'policy' | 'seed'
  /** With the file and line. */
  readonly message: string
}

const lacks = new WeakMap<WorldDefinition, readonly Lack[]>()

/** Each sentence of a world's file that needs a model. */
export function lacksOf(world: WorldDefinition): readonly Lack[] {
  return lacks.get(world) ?? []
}

export function keepLacks(world: WorldDefinition, found: readonly Lack[]): void {
  lacks.set(world, found)
}

// What a host needs to know of all that a world's file lacks. Every command imports it, so it imports no code.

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

/** Whom a host brings to a world. */
export interface Company {
  readonly assets: Readonly<Record<string, unknown>>
  readonly hasModel: boolean
}

const absences = new WeakMap<WorldDefinition, (company: Company) => string[]>()

/** Warnings of those whom a world's file counts on, and who would not be there. */
export function absencesIn(world: WorldDefinition, company: Company): string[] {
  return absences.get(world)?.(company) ?? []
}

export function keepAbsences(world: WorldDefinition, find: (company: Company) => string[]): void {
  absences.set(world, find)
}

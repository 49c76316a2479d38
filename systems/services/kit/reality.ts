// How unkind a world is. Each level is the percentage of occasions on which its fault occurs.

import { event, InputError, type Transaction } from 'tickworld'
import * as z from 'zod'
import { hashOf } from './hash.ts'

export const PRESETS = ['ideal', 'messy', 'hostile'] as const
export type Preset = (typeof PRESETS)[number]

/** By dimension: each attribute's level when messy, and when hostile. */
const LEVELS = {
  information: { staleness: [30, 55], incompleteness: [35, 60], inconsistency: [20, 40], noise: [30, 55] },
  reliability: { failures: [20, 50], timeouts: [15, 35], degradation: [10, 25] },
  friction: { uncooperative: [30, 55], deceptive: [15, 30], hostile: [8, 20] },
  complexity: {
    ambiguity: [35, 60],
    edge_cases: [25, 45],
    contradictions: [15, 30],
    urgency: [20, 40],
    volatility: [15, 30],
  },
  boundaries: { access_limits: [25, 50], rule_clarity: [30, 55], boundary_gaps: [12, 30] },
} as const
type Dimension = keyof typeof LEVELS
export type Attribute = { [Name in Dimension]: keyof (typeof LEVELS)[Name] }[Dimension]

/** The chance of each fault, from 0 to 1. */
export type Reality = Readonly<Record<Attribute, number>>

const Preset = z.enum(PRESETS)
const Level = z.number().min(0).max(100).optional()

function dimension<Name extends Dimension>(
  name: Name,
): z.ZodOptional<z.ZodType<Preset | Partial<Record<keyof (typeof LEVELS)[Name], number>>, Preset | object>> {
  const levels = z.strictObject(Object.fromEntries(Object.keys(LEVELS[name]).map(attribute => [attribute, Level])))
  return z.union([Preset, levels]).optional().describe('A preset, or percentages over those of `preset`') as never
}

export const RealitySettings = z.union([
  Preset,
  z.strictObject({
    preset: Preset.optional(),
    information: dimension('information'),
    reliability: dimension('reliability'),
    friction: dimension('friction'),
    complexity: dimension('complexity'),
    boundaries: dimension('boundaries'),
  }),
])
export type RealitySettings = z.output<typeof RealitySettings>

export function realityOf(settings: RealitySettings): Reality {
  const { preset = 'ideal', ...given } = typeof settings === 'string' ? { preset: settings } : settings
  const chances = Object.entries(LEVELS).flatMap(([name, attributes]) => {
    const own = (given as Record<string, Preset | Record<string, number> | undefined>)[name] ?? {}
    const [base, levels] = typeof own === 'string' ? [own, {}] : [preset, own]
    return Object.entries(attributes).map(([attribute, ofPresets]) => [
      attribute,
      (levels[attribute] ?? [0, ...ofPresets][PRESETS.indexOf(base)]) / 100,
    ])
  })
  const reality: Reality = Object.fromEntries(chances)
  if (Math.round((reality.failures + reality.timeouts) * 100) > 100)
    throw new InputError('failures and timeouts add up to more than 100% of calls')
  return reality
}

/**
 * Uniform in [0, 1), fixed by the seed and the occasion. A refusal undoes any draw from a stream, so a fault that came
 * of one would come again on every retry.
 */
export function luck(world: Transaction, ...occasion: readonly (string | number)[]): number {
  return hashOf(occasion.join('\n'), world.stream('reality').entityKey[0]) / 4_294_967_296
}

/** A fault that its victim is not told of. Failures, timeouts and lapses of access are refusals instead. */
export const Fault = event(
  'services.fault',
  z.custom<{ readonly attribute: Attribute; readonly actor?: string; readonly about: string }>(),
)

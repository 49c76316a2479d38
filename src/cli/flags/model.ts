// The flags of the commands that run a world whose thoughts may go to a model.

import type { WorldDefinition } from '../../sim/definition.ts'
import { InputError } from '../../sim/errors.ts'
import type { ModelFlags } from '../models/settings.ts'
import { flagName } from './names.ts'

export interface MindFlags extends ModelFlags {
  readonly debug?: boolean
  readonly estimate?: boolean
}

const FLAGS = [
  'model',
  'baseUrl',
  'maxSpend',
  'maxCalls',
  'maxFallbackRate',
  'prompts',
  'debug',
  'estimate',
] as const satisfies (keyof MindFlags)[]

const KEPT = [
  'model',
  'baseUrl',
  'config',
  'env',
  'prompts',
  'cache',
  'maxCalls',
  'maxSpend',
  'maxFallbackRate',
] as const

/** The first flag that is of use only with a model. */
export function modelFlagIn(flags: MindFlags): string | undefined {
  const given = FLAGS.find(flag => flags[flag] !== undefined && (flag !== 'model' || flags.model !== 'rules'))
  return given && flagName(given)
}

/** The flags that chose the models and capped them, which a run does not keep. */
export function modelWords(flags: MindFlags): string[] {
  return KEPT.flatMap(flag => {
    const value = flags[flag]
    if (value === false) return flagName(flag, value)
    if (value === undefined) return []
    // No flag takes an exponent.
    return [flagName(flag), value.toLocaleString('en-US', { useGrouping: false, maximumFractionDigits: 20 })]
  })
}

export function refuseModelFlags({ name }: WorldDefinition, flags: MindFlags): undefined {
  const flag = modelFlagIn(flags)
  if (flag === undefined) return undefined
  throw new InputError(
    `${name} asks nothing of a model, so ${flag} has no use; a world that does has thinking() among its systems, and thoughtInputs among its inputs`,
  )
}

export function mayThink({ inputs = {} }: WorldDefinition): boolean {
  return 'model' in inputs && 'answer' in inputs
}

// From the flags of `join` to a model that is ready to sit down.

import { decide } from '../../../systems/deciders/deciders.ts'
import { Decider } from '../../../systems/deciders/settings.ts'
import { type Asker, asker } from '../../mind/ask.ts'
import { checkSettings, routeOf } from '../../mind/routes.ts'
import { warn } from '../../node/terminal.ts'
import { InputError } from '../../sim/errors.ts'
import { validate } from '../../sim/validation.ts'
import { type ModelFlags, readModelSettings } from '../models/settings.ts'

export interface SeatFlags extends ModelFlags {
  readonly goal?: string
  readonly thinkEvery?: number
}

export interface Candidate {
  readonly asker: Asker
  readonly settings: Decider
}

/** Checks all that can be checked before joining. */
export async function candidateFrom(flags: SeatFlags): Promise<Candidate> {
  const { goal, thinkEvery: every } = flags
  const settings = validate(Decider, { ...(goal !== undefined && { goal }), ...(every && { every }) }, 'bad flag')
  const models = await readModelSettings(flags)
  if (!models || !routeOf(models, decide.name))
    throw new InputError('no model is named for the task decide; add --model PROVIDER:NAME')
  // The same configuration may serve the world's own thoughts.
  const prompts = Object.fromEntries(Object.entries(models.prompts).filter(([name]) => name === decide.name))
  checkSettings({ ...models, prompts }, { decide })
  return { asker: asker(models, { warn }), settings }
}

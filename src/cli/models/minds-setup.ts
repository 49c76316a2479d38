// The part of minds.ts that only a world with thoughts need load.

import type { Thought } from '../../../systems/thought/thought.ts'
import { asker } from '../../mind/ask.ts'
import { driveMinds } from '../../mind/driver.ts'
import type { ModelSettings } from '../../mind/model.ts'
import { checkSettings, thoughtsIn } from '../../mind/routes.ts'
import { warn } from '../../node/terminal.ts'
import type { CallRow } from '../../runs/calls.ts'
import type { Options } from '../../sim/assemble.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import { InputError } from '../../sim/errors.ts'
import { type MindFlags, modelFlagIn, refuseModelFlags } from '../flags/model.ts'
import { note } from '../output.ts'
import { callLines } from '../text/calls.ts'
import { halfPlaceholders } from './half-placeholders.ts'
import type { Minds, Past } from './minds.ts'
import { readModelSettings } from './settings.ts'
import { refuseIdleTeam, roomFor } from './team.ts'

export const NO_MODEL: ModelSettings = { tasks: {}, prompts: {}, retries: 0 }

export function vetSettings(world: WorldDefinition, settings: ModelSettings, thoughts: Record<string, Thought>): void {
  for (const task of checkSettings(settings, thoughts))
    warn(`the configuration names the task ${task}, which ${world.name} does not have`)
  for (const message of halfPlaceholders(settings, thoughts)) warn(message)
}

/** Whether a run had thoughts going to a model, and whether it holds any answer that is still to apply. */
async function standingOf({ store, tick, keepsInputs }: Past): Promise<{ modelled: boolean; answered: boolean }> {
  const standing = { modelled: false, answered: false }
  for await (const page of store.read('inputs', { to: keepsInputs ? Infinity : tick }))
    for (const row of page) {
      const { type, thoughts } = row.input
      if (type === 'model' && row.tick <= tick) standing.modelled = String(thoughts) !== ''
      if (type === 'answer' && row.tick > tick) standing.answered = true
    }
  if (keepsInputs)
    for await (const page of store.read('schedule', { from: tick + 1 }))
      standing.answered ||= page.some(({ input }) => input.type === 'answer')
  return standing
}

function watcher({ debug }: MindFlags): (call: CallRow) => void {
  let hasFailed = false
  return call => {
    const { tick, actor, kind, answer } = call
    if (debug) for (const line of callLines(call)) note(line)
    else if (answer.failure !== undefined && !hasFailed) {
      hasFailed = true
      warn(`${actor}'s ${kind} at tick ${tick} is the first decision to fall back to its rule: ${answer.failure}`)
    }
  }
}

export async function setUpMinds(
  world: WorldDefinition,
  options: Options,
  flags: MindFlags,
  past: Past | undefined,
): Promise<Minds | undefined> {
  const thoughts = thoughtsIn(world, options)
  if (Object.keys(thoughts).length === 0) return refuseModelFlags(world, flags)
  const settings = await readModelSettings(flags, undefined, roomFor(thoughts))
  if (settings) {
    vetSettings(world, settings, thoughts)
    const models = asker(settings, { warn })
    const onCall = watcher(flags)
    return { asker: models, onCall, drive: (runner, until) => driveMinds(runner, models, { until, onCall }) }
  }

  if (!past) refuseIdleTeam(world, options.assets)
  const passive = flags.model !== 'rules'
  const { modelled, answered } = past && passive ? await standingOf(past) : { modelled: false, answered: false }
  if (past && modelled && !answered)
    throw new InputError(
      `${past.store.location} needs its model; name it with --model, or go on with rule-based minds by --model rules`,
    )
  const flag = modelFlagIn(flags)
  if (flag && passive)
    throw new InputError(`${flag} is for a run with a model, but none is named; add --model PROVIDER:NAME`)
  if (answered) note('No model is named, so the recorded answers are used for as long as they fit')
  else note(`${world.name} runs on rule-based minds${passive ? ', since no model is named; --model names one' : ''}`)
  const ruleBased = asker(NO_MODEL)
  return { ruleBased, drive: (runner, until) => driveMinds(runner, ruleBased, { until, passive }) }
}

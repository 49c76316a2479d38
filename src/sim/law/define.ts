// The core knows a law only through `LawDefinition`, so a bundle with no `law()` holds none of it.

import { InputError } from '../errors.ts'
import type { InputTypes } from '../inputs.ts'
import { type System, system } from '../system.ts'
import { checkKeys, checkSynchronous } from '../validation.ts'
import type { Action } from './action.ts'
import { ActorRecord, Stats } from './actors.ts'
import { Leavers, OnTheClock, Spent, SpentByAll } from './budgets.ts'
import { HoldRecord } from './holds.ts'
import { LISTS } from './inbox.ts'
import { type LawInput, lawInputs } from './inputs.ts'
import { Law } from './law.ts'
import { buildLaw, type Parts } from './parts.ts'
import { Amendments } from './policies.ts'
import type { LawHost } from './realm.ts'
import { LAW_KEYS, type LawSettings } from './settings.ts'
import { TaskRecord } from './tasks.ts'

export interface LawDefinition<Input = { readonly type: string }> {
  /** As given, so that one law can be built on another. */
  readonly settings: LawSettings
  /** @internal `upkeep` runs after the world's own systems. */
  enact(host: LawHost): { readonly inputs: InputTypes; readonly upkeep: System }
  /** Never set: it carries the type of the inputs. */
  readonly input?: Input
}

function upkeep({ realm, tasks, holds, budgets, roster }: Parts, { secondsPerTick }: LawHost): void {
  realm.live(() => {
    tasks.advanceAll()
    holds.expire()
    for (const id of realm.world.query(OnTheClock)) budgets.passTime(roster.get(id), secondsPerTick)
  })
}

/** A world's actions, and the roles, policies and budgets that govern them. */
export function law<Actions extends Action>(settings: LawSettings<Actions>): LawDefinition<LawInput<Actions>> {
  checkKeys('a law', settings, LAW_KEYS)
  if (!Array.isArray(settings.actions)) throw new InputError('a law needs a list of actions')
  for (const hook of ['assignRole', 'onJoin', 'onTakeOver', 'onLeave'] as const) checkSynchronous(hook, settings[hook])
  return {
    settings,
    enact(host): ReturnType<LawDefinition['enact']> {
      const { parts, pipeline } = buildLaw(settings, host)
      const law = new Law(parts, pipeline, settings)
      host.state.law = law
      const systems = host.systems.map(({ name }) => name)
      for (const { spaces, check } of settings.actions)
        if (spaces?.includes(host.world.space) ?? true) check?.(host.world, systems)
      const own = [
        ActorRecord,
        Stats,
        Spent,
        OnTheClock,
        TaskRecord,
        HoldRecord,
        ...Object.values(LISTS),
        SpentByAll,
        Leavers,
        Amendments,
      ]
      const components = [...own, ...settings.actions.flatMap(action => action.components ?? [])]
      return {
        inputs: lawInputs(law, parts, pipeline, settings),
        upkeep: system('law', () => upkeep(parts, host), { components }),
      }
    },
  }
}

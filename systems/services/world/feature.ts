// How customers, teams, the animator and the scorecard each add themselves to a world.

import type { Action, ConditionLanguage, LawSettings, System } from 'tickworld'
import type { Machine } from '../../behaviour/index.ts'
import type { Deciders } from '../../deciders/settings.ts'
import type { Thought } from '../../thought/thought.ts'
import type { Api, Platform } from '../kit/api.ts'
import type { Pack } from '../kit/pack.ts'
import type { Reality } from '../kit/reality.ts'
import type { BehaviourMode, ServiceSettings } from './settings.ts'

export interface Scenario extends Omit<ServiceSettings, 'reality'> {
  readonly packs: readonly Pack[]
  readonly conditions?: ConditionLanguage
  readonly behaviour: BehaviourMode
  readonly reality: Reality
}

/** What drives scripted actors. A world has one system for each of these, so all its parts' are joined. */
export interface Drivers {
  /** By role. */
  readonly machines?: Readonly<Record<string, Machine>>
  readonly deciders?: Deciders
  readonly thoughts?: readonly Thought[]
  /** Systems that ask for those thoughts. They run just before `thinking`, wherever that is. */
  readonly askers?: readonly System[]
}

export interface Feature extends Drivers {
  /** Its own records, listeners and operations. */
  readonly packs?: readonly Pack[]
  readonly actions?: readonly Action[]
  /** Runs first in each tick. */
  readonly before?: readonly System[]
  /** Runs after everyone has acted. */
  readonly after?: readonly System[]
  /** Entities that it needs room for. */
  readonly capacity?: number
  /** Refuses what can be found wrong without running it. */
  check?(platform: Platform): void
  /** Adds the roles of those who act. It comes before every `law`, which thus knows them all. */
  roles?(settings: LawSettings): LawSettings
  /** Adds grants, parts of an observation and the like. */
  law?(settings: LawSettings): LawSettings
  /** Admits its actors, once the people exist and before their history is drawn. */
  cast?(api: Api): void
  /** Runs last in set-up, after the seed. */
  begin?(api: Api): void
}

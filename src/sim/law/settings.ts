import type { Component } from '../ecs/component.ts'
import type { Transaction, WorldView } from '../world.ts'
import type { Action, Sections } from './action.ts'
import type { Actor, StatSettings } from './actors.ts'
import type { Budget } from './budgets.ts'
import type { ConditionLanguage, StateReaders } from './conditions.ts'
import type { Validators } from './pipeline.ts'
import type { Policy } from './policies.ts'
import type { Role } from './roles.ts'

export type Joiner = Pick<Actor, 'name' | 'master' | 'profile'>

export interface LawSettings<Actions extends Action = Action> {
  /** `approve` and `reject` are always added. */
  readonly actions: readonly Actions[]
  /** One role, `agent`, by default. Once any has `read` or `write`, each may do only what it lists. */
  readonly roles?: Readonly<Record<string, Role>>
  /** The role of whoever joins without one, or `undefined` to turn it away. A law with one role needs none. */
  assignRole?(world: WorldView, joiner: Joiner): string | undefined
  /** Gives a body to whoever joins by an input. By default it stands in an open cell, or the first place with room. */
  onJoin?(world: Transaction, actor: Actor): void
  /** Whoever has this component, and is no actor, may be taken over by a joiner. Scripts must pass over actors. */
  readonly crowd?: Component
  /** Called in place of `onJoin` for one of the crowd. */
  onTakeOver?(world: Transaction, actor: Actor): void
  onLeave?(world: Transaction, actor: Actor): void
  readonly policies?: readonly Policy[]
  /** If false, verdicts are recorded but not enforced. Permissions and budgets still hold. */
  readonly governed?: boolean
  /** The language of conditions that are text: `cel`, from `tickworld/policy`. */
  readonly conditions?: ConditionLanguage
  /** What such conditions read as `state.NAME`, beside the world's metrics. */
  readonly state?: StateReaders
  /** Shared by all actors, on top of their own. */
  readonly budget?: Budget
  readonly validators?: Validators
  /** Kinds of row that handlers filter by themselves, with `visible`, and that no action `reveals`. */
  readonly kinds?: readonly string[]
  /** The world's metrics that actors observe. None by default. */
  readonly metrics?: readonly string[] | 'all'
  readonly observation?: Sections
  /** For each actor. */
  readonly stats?: StatSettings
  /** How many messages, alerts and endings each actor keeps: 20 of each by default. */
  readonly inbox?: number
}

export const LAW_KEYS =
  'actions roles assignRole onJoin crowd onTakeOver onLeave policies governed conditions state budget validators kinds metrics observation stats inbox'

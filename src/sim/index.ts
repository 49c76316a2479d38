import './jitless.ts'

export { type Asset, jsonAsset, mapAsset } from './assets.ts'
export type { WorldTime } from './clock.ts'
export type { SimulationOf } from './create.ts'
export { defineWorld, type WorldDefinition } from './definition.ts'
export {
  type Arena,
  type Attachment,
  arena,
  type Columns,
  type Component,
  component,
  type DocumentComponent,
  document,
  type NumericComponent,
  type Part,
  type Relation,
  relation,
  type Tag,
  tag,
} from './ecs/component.ts'
export { type Ids, not, type Term } from './ecs/queries.ts'
export { CapacityError, InputError, messageOf, SystemError } from './errors.ts'
export { type EventId, type EventType, event, eventBatch, type WorldEvent } from './events.ts'
export { type FixedStep, fixedStep } from './game/fixed-step.ts'
export { type InputLog, logInputs } from './game/input-log.ts'
export { watchEntities } from './game/watch-entities.ts'
export { type InputType, input, Spawned } from './inputs.ts'
export type { Frozen } from './kernel/arrays.ts'
export { IdBuffer } from './kernel/id-buffer.ts'
export { provideKernels } from './kernel/provide.ts'
export type { Struct } from './kernel/struct.ts'
export type { Threads } from './kernel/threads.ts'
export { type Action, action, type Call, type Check, type Cost } from './law/action.ts'
export type { Actor } from './law/actors.ts'
export type { Budget } from './law/budgets.ts'
export type { ConditionLanguage } from './law/conditions.ts'
export { type LawDefinition, law } from './law/define.ts'
export { type Attempt, LawEvents } from './law/events.ts'
export type { Hold } from './law/holds.ts'
export type { Alert, Inbox, Message } from './law/inbox.ts'
export type { LawInput } from './law/inputs.ts'
export type { Law } from './law/law.ts'
export type { Observation } from './law/observation.ts'
export { type Ending, type Outcome, Refusal } from './law/outcome.ts'
export { Duration, type Policy, policy, secondsOf } from './law/policies.ts'
export type { Role } from './law/roles.ts'
export type { LawSettings } from './law/settings.ts'
export { type Layer, layer } from './layers.ts'
export type { Immutable } from './plain.ts'
export type { Random } from './random.ts'
export { type Resource, resource } from './resources.ts'
export type { Simulation } from './simulation.ts'
export { Cell, Intent, Location, Position, Steered } from './space/components.ts'
export type { Graph } from './space/graph.ts'
export type { Grid } from './space/grid.ts'
export type { Area, GridMap, Point, SpawnPoint } from './space/map.ts'
export { type GraphSpace, type GridSpace, graph, grid, type Space } from './space/space.ts'
export { createSimulation, restoreSimulation } from './strict-options.ts'
export { derived, type System, system } from './system.ts'
export { type Table, type TableAsset, tableAsset } from './table-asset.ts'
export type { TickReport } from './tick.ts'
export { checkKeys, checkSynchronous, nearestName, unknownName, validate } from './validation.ts'
export type { Transaction, World, WorldView } from './world.ts'

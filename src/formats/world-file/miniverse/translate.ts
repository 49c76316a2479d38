// A Miniverse scenario as a world file. The scenario is also kept whole, as the world's metadata.

import { MAX_RADIUS } from '../../../../assembly/generated/sight.ts'
import { verbatim } from '../../../../systems/behaviour/values.ts'
import type { Quantity } from '../../../../systems/variables/variables.ts'
import { examine, type Path } from '../issues.ts'
import { nameFrom, Origins } from '../origins.ts'
import type { EventEntry, Where, WorldFile } from '../schema.ts'
import type { Source } from '../source.ts'
import { type Agent, type Event, Scenario, type Stats } from './schema.ts'
import { fromGraph, fromGrid } from './space.ts'

type Data = Readonly<Record<string, unknown>>

// Miniverse's own defaults.
const START = '2157-03-15T08:00:00'
const SIGHT = 2
const LEAST_BROADCAST = 5
/** A scenario does not say. */
const SECONDS_PER_TICK = 60

export function isMiniverse(data: Data): boolean {
  return (
    'agents' in data &&
    ('environment' in data || 'resources' in data || Object(Object(data.agents)[0]).profile?.agent_id !== undefined)
  )
}

class Translation {
  readonly origins = new Origins()
  readonly #source: Source
  readonly #warn: (path: Path, message: string) => void
  readonly #scenario: Scenario

  constructor(data: Data, source: Source, onWarning: (message: string) => void) {
    this.#source = source
    this.#warn = (path, message) => onWarning(source.describe(path, message))
    this.#scenario = source.validate(Scenario, this.#withoutStrays(data))
  }

  world(): WorldFile {
    const {
      name,
      description,
      agents,
      environment_graph: graph,
      environment_grid: grid,
      initial_events: events,
    } = this.#scenario
    if (graph && grid)
      this.#warn(['environment_graph'], 'a world has one space, so the grid is used and the graph is kept as metadata')
    const actors = agents.map((agent, index) => this.#actor(agent, index))
    const radius = actors.reduce(
      (most, { sight = 1 }) => Math.max(most, sight),
      this.#sight(this.#scenario.metadata, SIGHT),
    )
    return {
      name: nameFrom(name, 'scenario').toLowerCase(),
      description: description ?? undefined,
      clock: { start: this.#start(), secondsPerTick: SECONDS_PER_TICK },
      ...(grid ? fromGrid(grid, this.#source) : graph && fromGraph(graph, this.origins, this.#source)),
      ...(grid && { systems: ['navigation', { perception: { radius } }], joiners: { speed: 1 } }),
      variables: this.#variables(),
      roles: Object.fromEntries(actors.map(({ role }) => [role, {}])),
      actors,
      events: events?.map((event, index) => this.#event(event, index)),
    }
  }

  /** Miniverse ignores a key that it does not know. Here one is reported, since it may be a slip. */
  #withoutStrays(data: Data): unknown {
    const result = examine(Scenario, data)
    const copy = JSON.parse(JSON.stringify(data))
    const faults = 'faults' in result ? result.faults : []
    // Beside a real fault, a stray key is the likely cause, and is left to be refused.
    if (faults.some(({ stray }) => !stray)) return data
    for (const { path, problem } of faults) {
      this.#warn(path, `${problem}. It is only kept as metadata`)
      delete path.slice(0, -1).reduce((part, key) => part[key], copy)[path[path.length - 1]]
    }
    return copy
  }

  /** World time has no zone, and no fractions of a second. */
  #start(): string {
    this.origins.note(['clock'], ['initial_timestamp'])
    return (this.#scenario.initial_timestamp ?? START).replace(/(?<=:\d\d)(\.\d+)?(Z|[+-]\d\d:?\d\d)?$/, '')
  }

  #sight(metadata: Data | null | undefined, otherwise: number): number {
    const given = Math.floor(Number(metadata?.grid_visibility_radius ?? otherwise))
    return Math.min(MAX_RADIUS, Math.max(1, Number.isNaN(given) ? otherwise : given))
  }

  #quantities(stats: Stats, from: Path, to: Path, rename = (name: string): string => name): Record<string, Quantity> {
    const entries = Object.entries(stats ?? {}).map(([name, stat]) => {
      const { value, unit, label, description } = typeof stat === 'object' ? stat : ({ value: stat } as Quantity)
      this.origins.note([...to, rename(name)], [...from, name])
      return [
        rename(name),
        { value, unit: unit ?? undefined, label: label ?? undefined, description: description ?? undefined },
      ]
    })
    return Object.fromEntries(entries)
  }

  #variables(): Record<string, Quantity> {
    const { environment, resources } = this.#scenario
    const blocks = (['environment', 'resources'] as const).map(block => {
      const other = (block === 'environment' ? resources : environment)?.metrics ?? {}
      const rename = (name: string): string => (Object.hasOwn(other, name) ? `${block}_${name}` : name)
      const { metrics } = this.#scenario[block] ?? {}
      for (const name of Object.keys(metrics ?? {}).filter(name => rename(name) !== name))
        this.#warn([block, 'metrics', name], `environment and resources both have this, so it is named ${rename(name)}`)
      return this.#quantities(metrics, [block, 'metrics'], ['variables'], rename)
    })
    return { ...blocks[0], ...blocks[1] }
  }

  #where({ status: { location, grid_position: cell } }: Agent, index: number): Where | undefined {
    const { environment_graph: graph, environment_grid: grid } = this.#scenario
    this.origins.note(['actors', index, 'at'], ['agents', index, 'status', grid ? 'grid_position' : 'location'])
    if (grid && cell) return Array.isArray(cell) ? { x: cell[1], y: cell[0] } : { x: cell.col, y: cell.row }
    if (cell)
      this.#warn(['agents', index, 'status', 'grid_position'], 'there is no grid, so this is only kept as metadata')
    return (graph && !grid && location) || undefined
  }

  #actor(agent: Agent, index: number): NonNullable<WorldFile['actors']>[number] {
    const { profile, status } = agent
    const { display_name, tags, metadata, location, activity } = status
    const { environment_graph: graph, environment_grid: grid } = this.#scenario
    const path = ['agents', index]
    if ((status.agent_id ?? profile.agent_id) !== profile.agent_id)
      this.#source.refuse(
        [...path, 'status', 'agent_id'],
        `expected ${JSON.stringify(profile.agent_id)}, as in its profile`,
      )
    this.origins.note(['actors', index], path)
    this.origins.note(['actors', index, 'name'], [...path, 'profile', 'agent_id'])
    return {
      name: profile.agent_id,
      role: nameFrom(profile.role ?? status.role ?? '', 'agent'),
      at: this.#where(agent, index),
      // A move takes one turn in Miniverse.
      ...(grid && { speed: 1, sight: this.#sight(metadata, this.#sight(this.#scenario.metadata, SIGHT)) }),
      profile: { display_name, tags, metadata, ...profile },
      attributes: {
        activity: { value: activity ?? '' },
        ...((grid || !graph) && { location: { value: location ?? '' } }),
        ...this.#quantities(status.attributes, [...path, 'status', 'attributes'], ['actors', index, 'attributes']),
      },
    }
  }

  #event(event: Event, index: number): EventEntry {
    const { event_id: name, tick, category, description, ...data } = event
    const path = ['initial_events', index]
    this.origins.note(['events', index], path)
    this.origins.note(['events', index, 'name'], [...path, 'event_id'])
    this.origins.note(['events', index, 'alert', 'to'], [...path, 'affected_agents'])
    const to = (event.severity ?? 0) >= LEAST_BROADCAST ? 'all' : { actors: event.affected_agents ?? [] }
    const text = verbatim(description)
    return { name, at: tick, alert: { to, text, kind: category ?? 'event', data: { event_id: name, ...data } } }
  }
}

export function fromMiniverse(
  data: Data,
  source: Source,
  onWarning: (message: string) => void,
): { world: WorldFile; source: Source } {
  const translation = new Translation(data, source, onWarning)
  const world = { ...translation.world(), metadata: data }
  return { world, source: source.translated(path => translation.origins.of(path)) }
}

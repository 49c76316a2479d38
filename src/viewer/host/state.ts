// What a page is told without asking.

import * as z from 'zod'
import type { Gateway } from '../../server/gateway/gateway.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import type { Simulation } from '../../sim/simulation.ts'
import { Position } from '../../sim/space/components.ts'
import type { Track as Listed, Parameter, Showing, State } from '../protocol.ts'
import type { Deck } from './deck.ts'
import { FLAT_OUT, type Playhead } from './playhead.ts'
import { servicesIn } from './services/handlers.ts'
import type { Track } from './track.ts'

type Schemas = Readonly<Record<string, Parameter['schema']>>

const schemas = new WeakMap<WorldDefinition, Schemas>()

function parametersOf(world: WorldDefinition, values: Readonly<Record<string, unknown>>): Parameter[] {
  const { params = z.object({}), live = [] } = world
  if (!schemas.has(world))
    schemas.set(world, z.toJSONSchema(params, { io: 'input', unrepresentable: 'any' }).properties as Schemas)
  return Object.entries(schemas.get(world) ?? {}).map(([name, schema]) => ({
    name,
    schema,
    value: values[name],
    live: live.includes(name),
  }))
}

/** One that has thrown still has its seed, parameters, space and clock. */
function simulationOf({ gauge, track }: Playhead): Simulation {
  return gauge?.simulation ?? (track.gateway as Gateway).stage.simulation
}

function listed(track: Track, { tracks }: Deck, isOperator: boolean): Listed {
  const { id, name, head, until, parent, isLive, ended } = track
  return {
    id,
    name,
    head,
    until: until !== undefined && until >= head ? until : undefined,
    parent: tracks.some(other => other.id === parent?.track) ? parent : undefined,
    live: isLive,
    ended,
    error: isOperator ? track.error : undefined,
  }
}

function abilities({ mode, canRestart }: Deck, { track, isAtHead }: Playhead, isOperator: boolean): Showing['can'] {
  const isOwner = isOperator && mode !== 'served'
  return {
    play: isOperator && (track.isLive || track.isRecorded),
    seek: isOperator && track.isRecorded,
    restart: isOperator && canRestart,
    fork: isOwner,
    input: isOperator && isAtHead && track.isLive,
    browse: isOwner,
    save: isOwner,
  }
}

/** A number that grows whenever its marks change. It starts from the clock, since a page may outlive its host. */
class Counter {
  #count = Date.now()
  #marks: readonly unknown[] = []

  of(marks: readonly unknown[]): number {
    if (marks.some((mark, index) => mark !== this.#marks[index])) this.#count++
    this.#marks = marks
    return this.#count
  }
}

/** The state for one page. */
export class Teller {
  readonly #deck: Deck
  readonly #rights: Showing['rights']
  readonly #epochs = new Counter()
  readonly #revisions = new Counter()

  constructor(deck: Deck, rights: Showing['rights']) {
    this.#deck = deck
    this.#rights = rights
  }

  get state(): State {
    const { playhead, loading } = this.#deck
    return { showing: playhead && this.#showing(playhead), loading }
  }

  #showing(playhead: Playhead): Showing {
    const [deck, rights] = [this.#deck, this.#rights]
    const { track, gauge, tick, seeking, isPlaying, speed } = playhead
    const { name, description } = track.subject.world
    const { world } = simulationOf(playhead)
    const isOperator = rights === 'operator'
    const epoch = this.#epochs.of([track.id, track.generation])
    const open: Showing = {
      mode: deck.mode,
      rights,
      pace: speed.pace,
      epoch,
      revision: this.#revisions.of([epoch, tick, gauge, playhead.isAtHead && track.isLive]),
      world: name,
      description,
      space: world.space,
      hasLaw: false,
      hasServices: false,
      hasTeam: false,
      seed: '',
      params: [],
      tracks: deck.tracks.map(other => listed(other, deck, isOperator)),
      track: track.id,
      tick,
      time: track.subject.world.clock && world.time.text,
      entities: !isOperator && gauge && world.space === 'grid' ? world.query(Position).length : 0,
      seeking,
      playing: isPlaying,
      ticksPerSecond: speed.ticksPerSecond >= FLAT_OUT ? null : speed.ticksPerSecond,
      measuredTicksPerSecond: gauge?.ticksPerSecond(isPlaying && seeking === undefined) ?? 0,
      systems: {},
      metrics: {},
      warnings: [],
      can: abilities(deck, playhead, isOperator),
    }
    return isOperator ? { ...open, ...secretsOf(playhead) } : open
  }
}

/** What only the operator may know. */
function secretsOf(playhead: Playhead): Partial<Showing> {
  const { track, gauge, isAtHead, isPlaying, seeking, fault } = playhead
  const { world } = track.subject
  const { seed, params, world: view } = simulationOf(playhead)
  const isStill = !isPlaying && seeking === undefined && !track.gateway?.stage.pace.isStepping
  const reading = gauge?.read(isStill)
  if (reading && !track.isRecorded) track.metricHistory.add({ tick: reading.tick, values: reading.metrics })
  return {
    hasLaw: world.law !== undefined,
    ...servicesIn(view),
    seed,
    params: parametersOf(world, { ...params, ...(isAtHead && track.pendingValues) }),
    entities: reading?.entities ?? 0,
    systems: gauge?.systems ?? {},
    metrics: reading?.metrics ?? {},
    warnings: [...track.warnings, ...(fault === undefined ? [] : [fault]), ...(reading?.warnings ?? [])],
  }
}

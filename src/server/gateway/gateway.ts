// The one way into a served world. Protocols authenticate a caller, open a session, and pass its requests on.

import type * as z from 'zod'
import { scorecardOf } from '../../../systems/services/scorecard/card.ts'
import {
  type Command,
  GatewayError,
  type Interviewed,
  type Invitation,
  type PaceName,
  type Status,
} from '../../client/protocol.ts'
import type { Asker } from '../../mind/ask.ts'
import { Halt } from '../../mind/halt.ts'
import { answerTo, questionFor, residentNamed } from '../../mind/interview.ts'
import type { Runner } from '../../runner/runner.ts'
import type { Recording } from '../../runs/recording.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import { InputError } from '../../sim/errors.ts'
import type { Simulation } from '../../sim/simulation.ts'
import type { QueuedInput } from '../../sim/tick.ts'
import type { Limits } from '../limits.ts'
import { type Credential, Credentials } from './credentials.ts'
import type { PaceSettings } from './pace.ts'
import { Session, type Venue } from './session.ts'
import { Stage } from './stage.ts'

export interface Restart {
  readonly seed?: number | string
  readonly params?: Readonly<Record<string, unknown>>
}

interface GatewayOptions {
  readonly pace: PaceName
  readonly ticksPerSecond: number
  readonly deadlineMs: number
  readonly paused: boolean
  readonly players: number
  readonly ticks: number
  readonly limits: Limits
  /** Makes a new run for a reset. Absent while recording, since a recording is of one run. */
  readonly restart?: (changes: Restart) => Promise<Runner>
  /** The runner, if it records. */
  readonly recording?: Recording
  /** It takes up a stored run, whose outside agents may come back. */
  readonly resumed?: boolean
  /** Answers interviews. Without it they are rule-based. */
  readonly asker?: Asker
  /** Hears that a run is over, unless a reset has replaced it: with an error, if the world failed. */
  onEnd(error?: unknown): void
}

const RESET = 'the world was reset'

export class Gateway implements Venue {
  readonly limits: Limits
  readonly credentials: Credentials
  readonly hasLaw: boolean
  readonly world: WorldDefinition
  readonly recording: Recording | undefined
  readonly asker: Asker | undefined
  stage: Stage
  /** How the last reset departed from the seed and parameters that the server began with. */
  changes: Restart = {}
  readonly #options: GatewayOptions
  readonly #settings: PaceSettings
  readonly #sessions = new Set<Session>()
  readonly #standing = new WeakMap<Credential, Session>()
  readonly #watchers = new Set<() => void>()
  readonly #followers = new Set<() => void>()
  readonly #closing = new AbortController()
  #resets: Promise<unknown> = Promise.resolve()

  constructor(world: WorldDefinition, runner: Runner, options: GatewayOptions) {
    const { pace, ticksPerSecond, deadlineMs, paused, limits } = options
    this.limits = limits
    this.credentials = new Credentials(limits.requestsPerSecond)
    this.hasLaw = world.law !== undefined
    this.world = world
    this.recording = options.recording
    this.asker = options.asker
    this.#options = options
    this.#settings = { pace, ticksPerSecond, deadlineMs, paused }
    this.stage = this.#stage(runner, options.players)
  }

  get status(): Status {
    const { name, description } = this.world
    const { pace, ticksPerSecond, paused } = this.#settings
    const { world } = this.stage.simulation
    return {
      world: name,
      ...(description && { description }),
      tick: world.tick,
      time: world.time.text,
      pace,
      ticksPerSecond,
      paused,
      ended: this.stage.ended !== undefined,
      ...(world.space === 'grid' && { grid: { width: world.grid.width, height: world.grid.height } }),
    }
  }

  /** A session that lasts until it is closed. */
  open(credential: Credential): Session {
    for (const session of this.#sessions) if (session.closed) this.#sessions.delete(session)
    const session = new Session(credential, this)
    this.#sessions.add(session)
    return session
  }

  /** The one session of a credential whose calls come with no connection, as over HTTP and MCP. */
  sessionOf(credential: Credential): Session {
    const session = this.#standing.get(credential) ?? this.open(credential)
    this.#standing.set(credential, session)
    return session
  }

  /** Calls `watcher` after each tick, until the returned function is called. */
  afterTicks(watcher: () => void): () => void {
    this.#watchers.add(watcher)
    return () => this.#watchers.delete(watcher)
  }

  /** Calls `follower` after a command, a reset and the end of a run, until the returned function is called. */
  afterChanges(follower: () => void): () => void {
    this.#followers.add(follower)
    return () => this.#followers.delete(follower)
  }

  /** Returns the token. */
  invite(invitation: Invitation, token?: string): string {
    if (invitation.role !== undefined) this.stage.simulation.world.law.actors(invitation.role)
    return this.credentials.issue(invitation, token)
  }

  /** What only an operator may do. */
  async operate(
    { rights, revoked }: Pick<Credential, 'rights' | 'revoked'>,
    command: z.output<typeof Command>,
  ): Promise<unknown> {
    if (rights !== 'operator' || revoked) throw new GatewayError('forbidden', "that needs the operator's token")
    try {
      const result = await this.#obey(command)
      this.stage.pace.wake()
      this.#announce()
      return result ?? this.status
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      throw Object.assign(new GatewayError('bad-request', error.message), { cause: error })
    }
  }

  async close(): Promise<void> {
    this.#closing.abort(new GatewayError('ended', 'the server has shut down'))
    await this.#resets
    await this.stage.close('the server has shut down')
  }

  async #obey(command: z.output<typeof Command>): Promise<object | undefined> {
    const { stage } = this
    switch (command.command) {
      case 'pause':
      case 'resume':
        this.#settings.paused = command.command === 'pause'
        return undefined
      case 'speed':
        this.#settings.ticksPerSecond = command.ticksPerSecond
        return undefined
      case 'step':
        if (stage.ended) throw new GatewayError('ended', stage.ended)
        await stage.pace.step(command.ticks)
        return undefined
      case 'input':
        return this.#submit(command.input)
      case 'reset': {
        const reset = this.#resets.then(() => this.#reset(command))
        this.#resets = reset.catch(() => {})
        return reset
      }
      case 'invite': {
        const { command: _invite, ...invitation } = command
        return { token: this.invite(invitation) }
      }
      case 'revoke': {
        const credential = this.credentials.revoke(command.token)
        for (const session of this.#sessions) if (session.credential === credential) session.close()
        return undefined
      }
      case 'inspect':
        return this.#inspect()
      case 'interview':
        return this.#interview(command.actor, command.question)
      case 'whisper':
        return this.#submit({
          type: 'whisper',
          actor: residentNamed(this.#readable(), command.actor),
          text: command.text,
        })
    }
  }

  async #submit(input: QueuedInput): Promise<object> {
    const { id, refusal, outcome } = await this.stage.submit(input)
    if (refusal !== undefined && !outcome) throw new GatewayError('refused', refusal)
    return { id, outcome }
  }

  async #interview(actor: string, question: string): Promise<Interviewed> {
    try {
      const asked = questionFor(this.#readable(), actor, question)
      return await answerTo(asked, this.asker, { signal: this.#closing.signal })
    } catch (error) {
      throw error instanceof Halt ? new GatewayError('refused', error.message) : error
    }
  }

  #readable(): Simulation {
    const { simulation, broken, ended } = this.stage
    if (broken) throw new GatewayError('ended', ended as string)
    return simulation
  }

  #inspect(): object {
    const simulation = this.#readable()
    const { seats } = this.stage
    const scorecard = scorecardOf(simulation.world)
    const actors = this.hasLaw ? simulation.world.law.actors() : []
    return {
      ...this.status,
      seed: simulation.seed,
      params: { ...simulation.params },
      hash: simulation.hash(),
      metrics: simulation.metrics(),
      actors: actors.map(({ name, role, scripted }) => ({ name, role, scripted, driven: seats.has(name) })),
      holds: this.hasLaw ? simulation.world.law.holds() : [],
      ...(scorecard && { scorecard }),
    }
  }

  /** The old run goes on until the new one exists, so that bad parameters cost nothing. */
  async #reset({ players = this.#options.players, ...changes }: Restart & { players?: number }): Promise<undefined> {
    const { restart } = this.#options
    // A run that began now would never be closed.
    this.#closing.signal.throwIfAborted()
    if (!restart) throw new GatewayError('refused', 'a world that is being recorded cannot be reset')
    const runner = await restart(changes)
    const old = this.stage
    await old.close(RESET)
    for (const seat of old.seats.values()) if (seat) old.vacate(seat, RESET)
    this.stage = this.#stage(runner, players)
    this.changes = changes
    this.#announce()
    old.simulation.dispose()
    return undefined
  }

  #announce(): void {
    for (const follower of this.#followers) follower()
  }

  #stage(runner: Runner, players: number): Stage {
    const stage = new Stage(runner, this.#settings, {
      ticks: this.#options.ticks,
      lingerMs: this.#options.resumed && this.hasLaw ? this.limits.lingerMs : undefined,
      players,
      afterTick: (): void => {
        for (const watcher of this.#watchers) watcher()
      },
      onEnd: (reason): void => {
        for (const { listener } of this.#sessions) listener?.({ type: 'ended', tick: runner.simulation.tick, reason })
        this.#announce()
      },
    })
    stage.finished.then(() => stage.ended === RESET || this.#options.onEnd(), this.#options.onEnd)
    return stage
  }
}

/** What a caller may be told of any error. */
export function explain(error: unknown, report: (error: unknown) => void): GatewayError {
  if (error instanceof GatewayError) return error
  report(error)
  return new GatewayError('internal', 'the server failed to handle that')
}

// Runs a role's behaviour from outside. Inside, a chain of actions takes one tick. Here each takes its own.

import alea from 'seedrandom/lib/alea.js'
import { beginning, type Progress } from '../../systems/behaviour/progress.ts'
import { type Deed, type Host, takeTurn } from '../../systems/behaviour/turn.ts'
import type { Observation } from '../sim/law/observation.ts'
import type { Outcome } from '../sim/law/outcome.ts'
import type { Agent } from './agent.ts'
import { ClientError, hasCode } from './error.ts'
import type { Request, Status, TurnResult } from './protocol.ts'
import { LONGEST_TIMER_MS } from './timers.ts'

/** How long to hold off when the server says that requests come too fast. */
const THROTTLED_MS = 250

export interface PlayOptions {
  /** With the agent's name, it fixes the behaviour's random choices. 1 by default. */
  readonly seed?: number | string
  readonly signal?: AbortSignal
  /** On demand, how long an idle agent waits for another's tick before it asks for one. By default a tick's length. */
  readonly idleMs?: number
  onState?(entry: { readonly tick: number; readonly state: string; readonly message?: string }): void
  onAction?(deed: { readonly action: string; readonly input: unknown; readonly outcome: Outcome }): void
  /** Takes each turn in place of the behaviour. After a turn that took no tick, the agent lets one go by. */
  turn?(controls: Controls): Promise<void>
}

/** What a turn can do. Each of these rejects once play has stopped. */
export interface Controls {
  /** The latest. An action that takes a tick brings a new one. */
  observation(): Observation
  look(): Promise<void>
  act(action: string, input: unknown): Promise<Outcome>
  /** One turn of the role's behaviour, if it has one. It gives the progress to pass in next time. */
  behave(progress: Progress | undefined): Promise<Progress | undefined>
}

/** What playing needs of a client. */
export interface Table {
  request<Result>(request: Request): Promise<Result>
  /** The latest that the client has heard. */
  status(): Status
  onTick(listener: () => void): () => void
  /** Why the client is closed, if it is. */
  failure(): ClientError | undefined
}

class Player implements Host {
  readonly #agent: Agent
  readonly #table: Table
  readonly #options: PlayOptions
  readonly #signal: AbortSignal
  readonly #generator: { int32(): number }
  #seen!: Observation
  /** The role whose machine is running. */
  #role = ''

  constructor(agent: Agent, table: Table, options: PlayOptions, signal: AbortSignal) {
    this.#agent = agent
    this.#table = table
    this.#options = options
    this.#signal = signal
    this.#generator = alea(JSON.stringify([String(options.seed ?? 1), agent.name]))
  }

  observe(part: string): unknown {
    return Object.hasOwn(this.#seen, part) ? this.#seen[part] : undefined
  }

  random(): number {
    return (this.#generator.int32() >>> 0) / 2 ** 32
  }

  halted(): boolean {
    return this.#seen.status.role !== this.#role
  }

  entered(entry: { readonly state: string; readonly message?: string }): void {
    this.#options.onState?.({ tick: this.#seen.tick, ...entry })
  }

  /** It goes by observations alone, never by when a notice came, so that a run in lockstep repeats. */
  async run(): Promise<never> {
    let progress: Progress | undefined
    const controls: Controls = {
      observation: () => this.#seen,
      look: () => this.#look(),
      act: (action, input) => this.#do({ action, input, causes: [] }),
      behave: from => this.#behave(from),
    }
    await this.#look()
    for (;;) {
      const { tick, status } = this.#seen
      if (this.halted()) {
        if (this.#agent.role !== status.role) await this.#patiently(() => this.#agent.describe())
        this.#role = this.#agent.role
        progress = beginning(tick, progress)
      }
      if (this.#options.turn) await this.#options.turn(controls)
      else progress = await this.#behave(progress)
      if (this.#seen.tick === tick) await this.#idle()
    }
  }

  async #behave(progress: Progress | undefined): Promise<Progress | undefined> {
    const { behaviour } = this.#agent
    if (!behaviour || this.halted()) return progress
    const turn = takeTurn(behaviour, progress, this)
    let step = turn.next()
    while (!step.done) step = turn.next(await this.#do(step.value))
    return step.value
  }

  async #do({ action, input }: Deed): Promise<Outcome> {
    const free = this.#agent.actions.some(({ name, access }) => name === action && access === 'free')
    const outcome = await (free ? this.#patiently(() => this.#agent.act(action, input)) : this.#turn(action, input))
    if (!outcome) throw new ClientError('no-agent', `${this.#agent.name} is no longer in the world`)
    this.#options.onAction?.({ action, input, outcome })
    return outcome
  }

  /** On demand every pass is a tick, so an idle agent would otherwise make the world race. */
  async #idle(): Promise<void> {
    const { pace, ticksPerSecond } = this.#table.status()
    const behind = (): boolean => this.#table.status().tick > this.#seen.tick
    const wait = this.#options.idleMs ?? 1000 / ticksPerSecond
    if (pace === 'on-demand' && wait > 0 && !behind()) await this.#rest(wait, behind)
    if (pace === 'on-demand' && behind()) await this.#look()
    else await this.#turn()
  }

  /** An action, or a pass, and the observation after it, in one round trip. */
  async #turn(action?: string, input?: unknown): Promise<Outcome | null> {
    const actor = this.#agent.name
    const { outcomes, observations } = await this.#patiently(() =>
      this.#table.request<TurnResult>({ type: 'turn', acts: [{ actor, action, input }], observe: true }),
    )
    const seen = observations?.[actor]
    if (seen) this.#seen = seen as Observation
    // Asking outright gives the reason why there was none.
    else await this.#look()
    return outcomes[0]
  }

  async #look(): Promise<void> {
    this.#seen = await this.#patiently(() => this.#agent.observe())
  }

  async #patiently<Result>(ask: () => Promise<Result>): Promise<Result> {
    for (;;) {
      this.#signal.throwIfAborted()
      try {
        const result = await ask()
        this.#signal.throwIfAborted()
        return result
      } catch (error) {
        if (!hasCode(error, 'too-many')) throw error
        await this.#rest(THROTTLED_MS)
      }
    }
  }

  #rest(ms: number, enough?: () => boolean): Promise<void> {
    return new Promise(resolve => {
      const wake = (): void => {
        clearTimeout(timer)
        stopHearing()
        this.#signal.removeEventListener('abort', wake)
        resolve()
      }
      const timer = setTimeout(wake, Math.min(ms, LONGEST_TIMER_MS))
      const stopHearing = this.#table.onTick(() => enough?.() && wake())
      this.#signal.addEventListener('abort', wake)
    })
  }
}

/** Gives the reason why it stopped. Only a fault rejects. */
export async function play(agent: Agent, table: Table, options: PlayOptions): Promise<string> {
  const { signal } = options
  const over = new AbortController()
  // A request may wait for ever in a paused world, so stopping does not wait for it.
  const stopped = new Promise<string>(resolve =>
    over.signal.addEventListener('abort', () => resolve(over.signal.reason)),
  )
  const abort = (): void => over.abort('it was stopped')
  const stopHearing = agent.on('gone', ({ reason }) => over.abort(reason))
  signal?.addEventListener('abort', abort)
  if (agent.gone !== undefined) over.abort(agent.gone)
  if (signal?.aborted) abort()
  const reason = await Promise.race([stopped, new Player(agent, table, options, over.signal).run()])
    .catch(error => {
      if (hasCode(error, 'ended', 'no-agent', 'closed')) return error.message
      throw error
    })
    .finally(() => {
      stopHearing()
      signal?.removeEventListener('abort', abort)
    })
  const failure = table.failure()
  if (failure && failure.code !== 'closed') throw failure
  return reason
}

import type { Scorecard } from '../../systems/services/scorecard/card.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import type { EventId } from '../sim/events.ts'
import type { Hold } from '../sim/law/holds.ts'
import type { Outcome } from '../sim/law/outcome.ts'
import type { ActionsOf, AnyAction, Looking, Seen } from './actions.ts'
import { socketUrl } from './address.ts'
import { Agent, type AgentEvents, type Home } from './agent.ts'
import type { Format } from './codec.ts'
import { Emitter } from './emitter.ts'
import { ClientError } from './error.ts'
import { Line, type LineSettings } from './line.ts'
import { type Positions, positionsOf } from './positions.ts'
import type {
  Command,
  Frame,
  Interviewed,
  Joining,
  Notice,
  Part,
  Region,
  Rights,
  Status,
  Turn,
  TurnResult,
  Welcome,
} from './protocol.ts'
import { LONGEST_TIMER_MS } from './timers.ts'

export interface ConnectOptions {
  /** One that the server printed, or that its operator gave out. */
  readonly token: string
  /** `msgpack` by default. */
  readonly format?: Format
  /** False spares a message each tick, and with it the `tick` event. */
  readonly ticks?: boolean
  /** About how long the server may be silent before the connection counts as dead. 20,000 by default. */
  readonly timeoutMs?: number
  /** How long to go on trying to reconnect. 60,000 by default, and 0 never tries. */
  readonly reconnectMs?: number
}

export interface ClientEvents extends AgentEvents {
  tick: Extract<Notice, { readonly type: 'tick' }>
  ended: Extract<Notice, { readonly type: 'ended' }>
  frame: Positions
  /** Requests wait meanwhile. */
  disconnected: { readonly reason: string }
  reconnected: Status
  /** For good. The code is `closed` if either side meant it. */
  closed: ClientError
}

/** One agent's part of a turn. With no action, it passes. */
type Move<Actions> = { readonly actor: string } & (Actions | { readonly action?: undefined })

interface Turned<Asked> extends TurnResult {
  readonly observations?: Readonly<Record<string, Seen<Asked> | null>>
}

export interface Inspection extends Status {
  readonly seed: number | string
  readonly params: Readonly<Record<string, unknown>>
  readonly hash: string
  readonly metrics: Readonly<Record<string, number>>
  readonly actors: readonly { name: string; role: string; scripted: boolean; driven: boolean }[]
  readonly holds: readonly Hold[]
  /** In a world of services. */
  readonly scorecard?: Scorecard
}

interface Results {
  invite: { readonly token: string }
  input: { readonly id: EventId; readonly outcome?: Outcome }
  inspect: Inspection
  interview: Interviewed
  whisper: { readonly id: EventId }
}
type ResultOf<Name> = Name extends keyof Results ? Results[Name] : Status

/** One session with a server: any number of agents, a spectator, or the operator. */
export class Client<Actions extends AnyAction = AnyAction> extends Emitter<ClientEvents> {
  readonly #line: Line
  readonly #agents = new Map<string, Agent<Actions>>()
  readonly #home: Home
  #welcome!: Welcome
  #status!: Status
  #welcomes = 0
  #failure: ClientError | undefined

  /** @internal `opened` is called at the first welcome. */
  constructor(settings: LineSettings, opened: () => void) {
    super()
    this.#line = new Line(settings, {
      welcomed: welcome => {
        this.#welcomed(welcome)
        opened()
      },
      heard: message => this.#hear(message),
      dropped: reason => this.emit('disconnected', { reason }),
      closed: error => this.#closed(error),
    })
    this.#home = {
      request: request => this.#line.request(request),
      status: () => this.#status,
      onTick: listener => this.on('tick', listener),
      failure: () => this.#failure,
      told: notice => {
        if (notice.type === 'gone') this.#agents.delete(notice.actor)
        this.emit(notice.type, notice)
      },
    }
  }

  get rights(): Rights {
    return this.#welcome.rights
  }

  get limits(): Welcome['limits'] {
    return this.#welcome.limits
  }

  /** As last heard. Notices keep `tick` and `ended` current, and `refresh` the rest. */
  get status(): Status {
    return this.#status
  }

  /** By name. */
  get agents(): ReadonlyMap<string, Agent<Actions>> {
    return this.#agents
  }

  async refresh(): Promise<Status> {
    this.#update(await this.#line.request({ type: 'status' }))
    return this.#status
  }

  /** Spawns an agent, or with `takeOver`, drives one that is there. It takes a tick. */
  async join({ name, profile, takeOver }: Joining = {}): Promise<Agent<Actions>> {
    const [welcomes, since] = [this.#welcomes, this.#status.ended ? 0 : this.#status.tick + 1]
    const part = await this.#line.request<Part>({ type: 'join', name, profile, takeOver })
    // The name is free again, so whoever had it is gone, though the word was lost or is still on its way.
    this.#agents.get(part.actor)?.hear({ type: 'gone', actor: part.actor, reason: 'it is no longer in the world' })
    const agent = new Agent<Actions>(this.#home, part, since)
    this.#agents.set(agent.name, agent)
    if (welcomes !== this.#welcomes) void agent.catchUp()
    return agent
  }

  /** Many agents' actions, in one tick and one round trip. With `observe`, also what each sees after it. */
  turn<Asked extends boolean | Looking = boolean>(
    acts: readonly Move<Actions>[],
    { observe }: { readonly observe?: Asked } = {},
  ): Promise<Turned<Asked>> {
    return this.#line.request({ type: 'turn', acts: [...acts], observe: observe as Turn['observe'] })
  }

  /** Asks for a `frame` now, and after every so many ticks. By default the region is the whole grid. */
  async watch({ region, every }: { readonly region?: Region; readonly every?: number } = {}): Promise<Region> {
    return (await this.#line.request<{ region: Region }>({ type: 'watch', region, every })).region
  }

  async unwatch(): Promise<void> {
    await this.#line.request({ type: 'watch', region: null })
  }

  /** It needs the operator's token. */
  async operate<Given extends Command>(command: Given): Promise<ResultOf<Given['command']>> {
    const result = await this.#line.request<ResultOf<Given['command']>>({ type: 'operate', do: command })
    if (!['invite', 'input', 'inspect', 'interview', 'whisper'].includes(command.command))
      this.#update(result as Status)
    return result
  }

  /** Its agents leave, and requests that are still unanswered reject. Nothing is left to keep a process alive. */
  close(): Promise<void> {
    return this.#line.close()
  }

  #welcomed(welcome: Welcome): void {
    this.#welcome = welcome
    if (this.#welcomes++ === 0) {
      this.#status = welcome.status
      return
    }
    const kept = new Set(welcome.actors)
    for (const [actor, agent] of this.#agents)
      if (kept.has(actor)) void agent.catchUp()
      else agent.hear({ type: 'gone', actor, reason: 'it is no longer in the world' })
    this.#update(welcome.status)
    this.emit('reconnected', welcome.status)
  }

  #update(status: Status): void {
    const missed = status.ended && !this.#status.ended
    this.#status = status
    if (missed) this.emit('ended', { type: 'ended', tick: status.tick, reason: 'the run has ended' })
  }

  #hear(message: Notice | Frame): void {
    if (message.type === 'frame') this.emit('frame', positionsOf(message))
    else if (message.type === 'tick' || message.type === 'ended') {
      const known = message.type === 'ended' && this.#status.ended && this.#status.tick === message.tick
      // A tick that follows an end is of a new run.
      this.#status = { ...this.#status, tick: message.tick, ended: message.type === 'ended' }
      if (!known) this.emit(message.type, message)
    } else this.#agents.get(message.actor)?.hear(message)
  }

  #closed(error: ClientError): void {
    this.#failure = error
    for (const [actor, agent] of this.#agents) agent.hear({ type: 'gone', actor, reason: error.message })
    this.emit('closed', error)
  }
}

function settingsOf(url: string | URL, options: ConnectOptions): LineSettings {
  const { token, format = 'msgpack', ticks = true, timeoutMs = 20_000, reconnectMs = 60_000 } = options ?? {}
  const refuse = (fault: string): never => {
    throw new ClientError('bad-request', fault)
  }
  if (typeof token !== 'string' || token.trim() === '') refuse('connecting needs a token; the server prints one')
  if (format !== 'msgpack' && format !== 'json') refuse(`format is ${format}; expected msgpack or json`)
  if (!(timeoutMs > 0)) refuse(`timeoutMs is ${timeoutMs}; expected a number above 0`)
  if (!(reconnectMs >= 0)) refuse(`reconnectMs is ${reconnectMs}; expected 0 or more`)
  return {
    url: socketUrl(url),
    token: token.trim(),
    format,
    ticks,
    timeoutMs: Math.min(timeoutMs, LONGEST_TIMER_MS),
    reconnectMs,
  }
}

/** Connects to a served world. Given the world's type, as in `connect<typeof shop>`, its actions are checked. */
export function connect<World = WorldDefinition>(
  url: string | URL,
  options: ConnectOptions,
): Promise<Client<ActionsOf<World>>> {
  return new Promise((resolve, reject) => {
    const client: Client<ActionsOf<World>> = new Client(settingsOf(url, options), () => resolve(client))
    client.on('closed', reject)
  })
}

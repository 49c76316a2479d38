// What passes between the viewer's page and its host, as MessagePack on a WebSocket. They ship together, so this is
// no promise to other programs. The host pushes `State` alone. The page asks for all else, one question of a kind at a
// time, so a slow page never makes the host queue anything.

/** A fragment is never sent, so the token reaches no proxy's log. */
export function viewerLink(url: string, token: string): string {
  return `${url}/#token=${encodeURIComponent(token)}`
}

export interface Parameter {
  readonly name: string
  /** JSON Schema, with its description and default. */
  readonly schema: Readonly<Record<string, unknown>>
  /** A live one that has been set shows its new value at once, though it applies at the next tick. */
  readonly value: unknown
  /** It can change during a run. Any other needs a restart. */
  readonly live: boolean
}

/** A run that the page can show: the one that it opened, a fork of it, or another to compare it with. */
export interface Track {
  readonly id: number
  readonly name: string
  /** Its latest tick. */
  readonly head: number
  /** The tick at which it is to end, if it has one. */
  readonly until?: number
  readonly parent?: { readonly track: number; readonly tick: number }
  /** Whether it can go on past its head. A recording cannot, until it is forked. */
  readonly live: boolean
  /** Why it will have no more ticks. */
  readonly ended?: string
  /** What its world threw. */
  readonly error?: string
}

/** What is on show. */
export interface Showing {
  /** `served` is a world that outside agents play in, and that other pages may be watching. */
  readonly mode: 'world' | 'run' | 'served'
  /** A spectator is told the tick, the pace and positions. Its seed, parameters, systems and metrics are empty. */
  readonly rights: 'operator' | 'spectator'
  /** Only real time has a speed. Only a served world has any other pace, and only at its head. */
  readonly pace: 'real-time' | 'on-demand' | 'lockstep'
  /** Changes whenever all that the page has been told is void, as after a restart, a fork or a change of track. */
  readonly epoch: number
  /** Changes whenever any answer may have: at each tick, seek and epoch. */
  readonly revision: number
  readonly world: string
  readonly description?: string
  readonly space: 'grid' | 'graph' | 'none'
  readonly hasLaw: boolean
  readonly hasServices: boolean
  readonly hasTeam: boolean
  readonly seed: number | string
  readonly params: readonly Parameter[]
  readonly tracks: readonly Track[]
  /** The id of the one on show. */
  readonly track: number
  readonly tick: number
  /** The world's own date and time, if it has a clock. */
  readonly time?: string
  /** For a spectator, only those that it can see: none, in a world with no grid. */
  readonly entities: number
  /** The tick that a seek is on its way to. */
  readonly seeking?: number
  readonly playing: boolean
  /** As asked for; null for as fast as it will go. */
  readonly ticksPerSecond: number | null
  readonly measuredTicksPerSecond: number
  /** Recent milliseconds a tick, by system. */
  readonly systems: Readonly<Record<string, number>>
  readonly metrics: Readonly<Record<string, number>>
  readonly warnings: readonly string[]
  /** What this page may do now. `input` is whatever changes the world, and needs the head of a live track. */
  readonly can: Readonly<Record<'play' | 'seek' | 'restart' | 'fork' | 'input' | 'browse' | 'save', boolean>>
}

export interface State {
  /** Absent while the page lists worlds and runs. */
  readonly showing?: Showing
  /** What is being set up, such as `city`. */
  readonly loading?: string
}

export type PageMessage =
  | { readonly type: 'hello'; readonly token: string }
  | { readonly type: 'ask'; readonly id: number; readonly name: string; readonly input: unknown }

/** What is wrong with each parameter that a refusal names. */
export type Faults = readonly (readonly [name: string, fault: string])[]

export type HostMessage =
  | { readonly type: 'state'; readonly state: State }
  | { readonly type: 'answer'; readonly id: number; readonly answer: unknown }
  | {
      readonly type: 'error'
      readonly id?: number
      readonly code: string
      readonly message: string
      readonly faults: Faults
    }

export interface Catalogue {
  readonly worlds: readonly { readonly name: string; readonly description?: string; readonly builtIn: boolean }[]
  readonly runs: readonly {
    readonly name: string
    readonly world: string
    readonly seed: number | string
    readonly tick: number
    readonly created: string
  }[]
}

/** A track's metrics from tick 0 to its head, thinned to a bounded length. A gap is null. */
export interface History {
  readonly ticks: readonly number[]
  readonly metrics: Readonly<Record<string, readonly (number | null)[]>>
}

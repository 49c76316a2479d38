// The deck of `tickworld view`, which all of its pages share. Its worlds are its own, to open, fork and close.

import { GatewayError } from '../../client/protocol.ts'
import { copyRun } from '../../runs/copy.ts'
import { fork } from '../../runs/fork.ts'
import { type RecordingOptions, record } from '../../runs/record.ts'
import type { Recording } from '../../runs/recording.ts'
import { firstRow, type RunStore } from '../../runs/store.ts'
import { Gateway, type Restart } from '../../server/gateway/gateway.ts'
import type { Limits } from '../../server/limits.ts'
import { type CheckpointSettings, checkpoints } from './checkpoints.ts'
import { Deck } from './deck.ts'
import type { Library, OpenedRun, Subject } from './library.ts'
import { Playhead } from './playhead.ts'
import { Scratch } from './scratch.ts'
import { Track, type TrackSource } from './track.ts'

const MAX_TRACKS = 8
const DISK_CHECK_MS = 250

export interface StudioOptions extends CheckpointSettings {
  readonly library: Library
  readonly limits: Limits
  readonly ticksPerSecond: number
  /** The room for all temporary runs together. */
  readonly diskBytes: number
}

/** Where to keep a run that would otherwise be temporary. The studio closes the store. */
type Keeping = Pick<RecordingOptions, 'every' | 'overwrite'> & { readonly store: RunStore }

/** A value for a parameter that an edit has removed would refuse every restart. */
function withoutRemoved(params: Record<string, unknown>, before: Subject, after: Subject): Record<string, unknown> {
  const has = ({ world }: Subject, name: string): boolean => Object.hasOwn(world.params?.shape ?? {}, name)
  return Object.fromEntries(Object.entries(params).filter(([name]) => has(after, name) || !has(before, name)))
}

export class Studio extends Deck {
  mode: 'world' | 'run' = 'world'
  readonly library: Library
  readonly #options: StudioOptions
  readonly #scratch = new Scratch()
  readonly #stores = new Map<Track, RunStore>()
  /** Loads the first track's world afresh. */
  #load: (() => Promise<Subject>) | undefined
  #tracksMade = 0
  #forksMade = 0
  #ticksPerSecond: number
  #turn: Promise<unknown> = Promise.resolve()

  constructor(options: StudioOptions) {
    super()
    this.library = options.library
    this.#options = options
    this.#ticksPerSecond = options.ticksPerSecond
  }

  /** A kept recording is of one run. */
  get canRestart(): boolean {
    const store = this.#stores.get(this.tracks[0])
    return store !== undefined && this.#scratch.holds(store)
  }

  /** What was open stays so until its successor exists, so that a failure costs nothing. A restart calls `load` again. */
  open(name: string, load: () => Promise<Subject | OpenedRun>, keeping?: Keeping): Promise<void> {
    return this.#inTurn(name, async () => {
      const subject = await load()
      const track = await ('store' in subject ? this.#recorded(name, subject) : this.#started(subject, keeping))
      await this.#arrange([track], track)
      this.mode = track.gateway ? 'world' : 'run'
      this.#load = load
      this.#forksMade = 0
    })
  }

  /** Replaces the first track, with its world and assets as their files are now. Its forks stay, to be compared with the new one. */
  restart(changes: Restart): Promise<void> {
    return this.#inTurn(this.shown.track.subject.world.name, async () => {
      if (!this.canRestart || !this.#load)
        throw new GatewayError('refused', 'a recording cannot be restarted; fork it at tick 0')
      const [first, ...others] = this.tracks
      const subject = await this.#load()
      const { seed, params = {} } = first.restarted(first.subject.options ?? {}, changes)
      const options = { ...subject.options, seed, params: withoutRemoved(params, first.subject, subject) }
      // The same asker goes on, so that a restart does not renew a model's budget.
      const minds = subject.minds && (first.subject.minds ?? subject.minds)
      const track = await this.#started({ ...subject, options, minds })
      await this.#arrange([track, ...others], track)
    })
  }

  /** At the tick on show. Gives the id of the new track. */
  fork(): Promise<number> {
    const { playhead } = this
    const at = this.shown.seeking ?? this.shown.tick
    return this.#inTurn(`a fork at tick ${at}`, async () => {
      if (!playhead || playhead !== this.playhead) throw new GatewayError('refused', 'that track is no longer on show')
      this.#checkRoom()
      await playhead.pause()
      const { id, subject, until } = playhead.track
      const { world, origin, minds, options: { threads, capacity, memory } = {} } = subject
      const parent = await playhead.track.recording()
      const options = { at, origin, threads, capacity, memory, ticks: Infinity, stop: false as const }
      const source = { name: `fork ${this.#forksMade + 1}`, subject, until, parent: { track: id, tick: at } }
      const track = await this.#live(source, this.#scratch.newStore(), store => fork(world, parent, store, options))
      if (!minds?.asker && (await firstRow(parent, 'calls', { to: at })))
        track.warnings.add('the run had a model, but this fork goes on with rule-based minds; --model names one')
      this.#forksMade++
      await this.#arrange([...this.tracks, track], track)
      return track.id
    })
  }

  /** Adds a run of the catalogue, to compare with. Gives the id of its track. */
  attach(name: string): Promise<number> {
    return this.#inTurn(name, async () => {
      const { track: shown } = this.shown
      this.#checkRoom()
      const track = await this.#recorded(name, await this.library.run(name))
      await this.#arrange([...this.tracks, track], shown)
      return track.id
    })
  }

  /** At the tick that was on show, if the track has it. */
  async show(id: number): Promise<void> {
    const { tick } = this.shown
    await this.#inTurn(undefined, () => this.#arrange(this.tracks, this.track(id), tick))
  }

  drop(id: number): Promise<void> {
    return this.#inTurn(undefined, () => {
      const [track, [first], { track: shown }] = [this.track(id), this.tracks, this.shown]
      if (track === first) throw new GatewayError('refused', 'the first track stays; close or restart it')
      const rest = this.tracks.filter(other => other !== track)
      return this.#arrange(rest, shown === track ? first : shown)
    })
  }

  /** Copies the track on show, up to its head. Gives the name that the catalogue has for it. */
  save(name: string): Promise<string> {
    return this.#inTurn(undefined, async () => {
      const { track } = this.shown
      const store = await this.library.newRun(name)
      try {
        if (track.isLive) await track.live().recording?.checkpoint()
        await copyRun(await track.recording(), store)
        return store.location
      } finally {
        await store.close()
      }
    })
  }

  /** Ends every track, and deletes what was temporary. */
  close(): Promise<void> {
    return this.#inTurn(undefined, () => this.#arrange([], undefined).finally(this.#scratch.remove))
  }

  #inTurn<Result>(loading: string | undefined, work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(async () => {
      this.loading = loading
      this.announce()
      try {
        // Set-up may hold the thread for seconds, and the pages must hear of it first.
        if (loading !== undefined) await this.told()
        return await work()
      } finally {
        this.loading = undefined
        this.announce()
      }
    })
    this.#turn = result.catch(() => {})
    return result
  }

  #checkRoom(): void {
    if (this.tracks.length >= MAX_TRACKS)
      throw new GatewayError('too-many', `there are ${MAX_TRACKS} tracks at most; drop one first`)
  }

  /** Puts one track on show, and ends those that are not listed. If it cannot be shown, the new ones are ended. */
  async #arrange(tracks: readonly Track[], shown: Track | undefined, tick?: number): Promise<void> {
    const before = this.playhead
    try {
      this.#ticksPerSecond = before?.speed.ticksPerSecond ?? this.#ticksPerSecond
      if (shown !== before?.track) this.playhead = shown && (await this.#playheadOn(shown, tick))
      this.tracks = tracks
      if (before !== this.playhead) await before?.close()
    } finally {
      for (const [track, store] of this.#stores) if (!this.tracks.includes(track)) await this.#end(track, store)
    }
  }

  async #playheadOn(track: Track, tick = track.gateway ? track.head : 0): Promise<Playhead> {
    const options = { isShared: false, ticksPerSecond: this.#ticksPerSecond, onChange: this.announce }
    const playhead = new Playhead(track, options)
    try {
      await playhead.seek(tick)
    } catch (error) {
      if (playhead.gauge) return playhead
      await playhead.close()
      throw error
    }
    return playhead
  }

  async #end(track: Track, store: RunStore): Promise<void> {
    this.#stores.delete(track)
    track.detach()
    await track.gateway?.close()
    track.gateway?.stage.simulation.dispose()
    await this.#scratch.release(store)
  }

  async #recorded(name: string, subject: OpenedRun): Promise<Track> {
    const { store } = subject
    try {
      const info = await store.info()
      return this.#add({ name, subject, info, until: info.until ?? undefined }, store)
    } catch (error) {
      await store.close()
      throw error
    }
  }

  #started(subject: Subject, keeping?: Keeping): Promise<Track> {
    const { world, options, origin, ticks: until = world.ticks } = subject
    const { store = this.#scratch.newStore(), ...kept } = keeping ?? {}
    const settings = { ...options, ...kept, origin, ticks: Infinity }
    return this.#live({ name: world.name, subject, until }, store, () => record(world, store, settings))
  }

  /** Puts a recording behind a gateway, paused. */
  async #live(
    source: Omit<TrackSource, 'id'>,
    store: RunStore,
    begin: (store: RunStore) => Promise<Recording>,
  ): Promise<Track> {
    const { world, minds } = source.subject
    const kept = !this.#scratch.holds(store)
    let recording: Recording | undefined
    try {
      recording = await begin(store)
      minds?.drive(recording, Infinity)
      recording.listen(checkpoints(recording, { ...this.#options, every: (await store.info()).every.snapshots, kept }))
    } catch (error) {
      await recording?.close()
      recording?.simulation.dispose()
      await this.#scratch.release(store)
      throw error
    }
    const gateway = new Gateway(world, recording, {
      pace: 'real-time',
      ticksPerSecond: this.#ticksPerSecond,
      deadlineMs: 0,
      paused: true,
      players: 0,
      ticks: Infinity,
      limits: this.#options.limits,
      recording,
      asker: minds?.asker,
      // The track reads any failure from the stage.
      onEnd(): void {},
    })
    const track = this.#add({ ...source, gateway }, store)
    gateway.afterTicks(() => track.head === track.until && track.operate({ command: 'pause' }))
    if (!kept) this.#watchDisk(track, gateway)
    return track
  }

  /** Events and metrics cannot be thinned as snapshots are, so a world that fills its room is paused. */
  #watchDisk(track: Track, gateway: Gateway): void {
    const { diskBytes } = this.#options
    const room = `${Math.round(diskBytes / 2 ** 20)} MB`
    const warning = `paused, since the temporary recordings have filled their ${room}; restart, drop a track, or view it with --record`
    let checksAt = 0
    gateway.afterTicks(() => {
      if (performance.now() < checksAt) return
      if (this.#scratch.bytes < diskBytes) {
        checksAt = performance.now() + DISK_CHECK_MS
        track.warnings.delete(warning)
        return
      }
      track.warnings.add(warning)
      gateway.stage.pace.stopStepping()
      void track.operate({ command: 'pause' })
    })
  }

  #add(source: Omit<TrackSource, 'id'>, store: RunStore): Track {
    const track = new Track({ ...source, id: ++this.#tracksMade, store })
    this.#stores.set(track, store)
    return track
  }
}

import { InputError } from '../errors.ts'
import type { Frozen } from '../kernel/arrays.ts'
import type { Simulation } from '../simulation.ts'
import { checkKeys, checkSynchronous } from '../validation.ts'
import { checkAwaited } from './awaited.ts'
import { Motion } from './motion.ts'

export interface FixedStepOptions {
  readonly ticksPerSecond: number
  /** The most ticks that one `advance` runs; time beyond that is dropped. By default, a quarter of a second's. */
  readonly maxCatchUp?: number
  /** A move of more cells than this in one tick is shown as a jump. 4 by default. */
  readonly teleportBeyond?: number
  /** Hears the number of the tick that is about to run. Give that tick's inputs here. */
  readonly beforeTick?: (tick: number) => void
}

type Stepped = Pick<Simulation, 'world' | 'tick' | 'step' | 'stopped'>

/** In ticks. 144 frames of 1000/144 ms add up to a little under a second, which must not cost a tick. */
const ROUNDING = 1e-6

function check(name: string, value: number, valid: boolean, expected: string): void {
  if (typeof value === 'number' && valid) return
  throw new InputError(`${name} is ${typeof value === 'string' ? `"${value}"` : value}; expected ${expected}`)
}

/** Turns a game's frames, of any length, into whole ticks. It reads no clock. */
export class FixedStep {
  readonly #simulation: Stepped
  readonly #ticksPerSecond: number
  readonly #maxCatchUp: number
  readonly #beforeTick: FixedStepOptions['beforeTick']
  readonly #motion: Motion
  /** 1 only once the world has stopped, and its last move has been shown. */
  #alpha = 0

  /** Use `fixedStep`. */
  constructor(simulation: Stepped, options: FixedStepOptions) {
    checkKeys("fixedStep's options", options, 'ticksPerSecond maxCatchUp teleportBeyond beforeTick')
    const {
      ticksPerSecond,
      maxCatchUp = Math.ceil(ticksPerSecond / 4),
      teleportBeyond = 4,
      beforeTick,
    } = { ...options }
    check('ticksPerSecond', ticksPerSecond, ticksPerSecond > 0 && ticksPerSecond < Infinity, 'a number over 0')
    check('maxCatchUp', maxCatchUp, Number.isInteger(maxCatchUp) && maxCatchUp > 0, 'a whole number of ticks over 0')
    check('teleportBeyond', teleportBeyond, teleportBeyond >= 0, 'a number of cells, 0 or more')
    checkSynchronous('beforeTick', beforeTick)
    this.#simulation = simulation
    this.#ticksPerSecond = ticksPerSecond
    this.#maxCatchUp = maxCatchUp
    this.#beforeTick = beforeTick
    this.#motion = new Motion(simulation.world, teleportBeyond)
  }

  /** How far the frame is from the previous positions to the present ones, from 0 to 1. */
  get alpha(): number {
    return this.#alpha
  }

  /** Where each id's latest move began, as columns like `Position`'s. The arrays are always the same two. */
  get previous(): { readonly x: Frozen<Float32Array>; readonly y: Frozen<Float32Array> } {
    return this.#motion.previous()
  }

  /** Runs the ticks that a frame of `elapsedMs` makes due, and returns how many. */
  advance(elapsedMs: number): number {
    if (!Number.isFinite(elapsedMs))
      throw new InputError(`advance was given ${elapsedMs}; expected the milliseconds since the last frame`)
    const simulation = this.#simulation
    if (this.#alpha === 1) return 0
    // A browser may stamp its first frame earlier than the moment at which it was asked for.
    const elapsed = Math.min((Math.max(0, elapsedMs) * this.#ticksPerSecond) / 1000, this.#maxCatchUp)
    const owed = this.#alpha + elapsed
    const ticks = Math.floor(owed + ROUNDING)
    this.#alpha = Math.max(0, owed - ticks)
    for (let done = 0; done < ticks; done++) {
      if (simulation.stopped) {
        this.#alpha = 1
        return done
      }
      this.#beforeTick?.(simulation.tick + 1)
      this.#motion.remember()
      simulation.step()
    }
    return ticks
  }

  /** Where to draw an entity in this frame, in cells. */
  x(id: number): number {
    return this.#motion.x(id, this.#alpha)
  }

  y(id: number): number {
    return this.#motion.y(id, this.#alpha)
  }

  /** Shows an entity's latest move as a jump, however short it was. */
  snap(id: number): void {
    this.#motion.snap(id)
  }
}

/** Lets a game's own loop drive a simulation at a fixed rate, and says where to draw things between two ticks. */
export function fixedStep(simulation: Stepped, options: FixedStepOptions): FixedStep {
  checkAwaited('fixedStep', simulation)
  return new FixedStep(simulation, options)
}

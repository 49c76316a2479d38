import { CapacityError } from '../errors.ts'
import { unknownName } from '../validation.ts'
import { ARRAY_TYPES, type ArrayOf, type NumberType } from './arrays.ts'
import { PAGE_BYTES, returnMemory, takeMemory } from './memory-pool.ts'
import { type Call, compile, type Kernel, takingViews } from './module.ts'
import { GUEST_SLOT, GuestSlot, STATIC_SLOT_BYTES, STATIC_SLOTS } from './static-data.ts'
import { type Addressed, addressOf, Struct, type StructLayout } from './struct.ts'
import type { Crew, Threads } from './threads.ts'

export const MEGABYTE = 1_048_576
const MAX_PAGES = 65_535
/** Arrays start on a cache line, and have a line to spare after them for a last partial SIMD vector. */
const LINE_BYTES = 64
/** Kernels index with `i32`. */
const MAX_COUNT = 0x7fff_ffff

interface Instance {
  readonly module: WebAssembly.Module
  readonly calls: Record<string, Call>
  /** Readies the memory for a call. */
  readonly prepare: () => void
}

/**
 * The WebAssembly memory that TypeScript and the kernels share. It never grows, because that would detach every view,
 * and nothing in it is freed. Pages that nobody touches cost address space only.
 */
export class Memory {
  readonly #wasm: WebAssembly.Memory
  readonly #buffer: ArrayBuffer
  /** A reused memory may be larger than was asked for, which must not decide whether a world fits. */
  readonly #limit: number
  readonly #instances = new Map<Kernel<unknown>, Instance>()
  readonly #guests: GuestSlot
  /** Present if the memory is shared. */
  readonly #crew: Crew | undefined
  #released = false
  #top = STATIC_SLOTS * STATIC_SLOT_BYTES

  constructor(bytes: number, threads?: Threads) {
    const pages = Math.min(MAX_PAGES, Math.ceil((this.#top + bytes) / PAGE_BYTES))
    if (threads && threads.count > 1) {
      this.#wasm = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true })
      this.#crew = threads.crew(this.#wasm)
    } else {
      this.#wasm = takeMemory(pages)
    }
    this.#limit = pages * PAGE_BYTES
    this.#buffer = this.#wasm.buffer
    this.#guests = new GuestSlot(this.#buffer)
  }

  /** @internal Bytes handed out so far. */
  get used(): number {
    return this.#top
  }

  /** A zeroed array that kernels can use. It lasts as long as the simulation, so take it once, in `derived`. */
  array<Type extends NumberType>(type: Type, length: number): ArrayOf<Type> {
    const View = ARRAY_TYPES[type]
    return new View(this.#buffer, this.#take(length * View.BYTES_PER_ELEMENT), length) as ArrayOf<Type>
  }

  /** `array` itself if it holds `length` elements; otherwise a zeroed one, at least twice as long, to use instead. */
  atLeast<View extends ArrayOf>(array: View, length: number): View {
    if (array.length >= length) return array
    const View = array.constructor as new (buffer: ArrayBuffer, offset: number, length: number) => View
    const larger = Math.max(length, array.length * 2)
    return new View(this.#buffer, this.#take(larger * array.BYTES_PER_ELEMENT), larger)
  }

  /** An instance of an `@unmanaged` class that a kernel exports. Fields that are not given start at zero. */
  struct<Name, Fields>(
    layout: StructLayout<Name, Fields>,
    values: Partial<NoInfer<Fields>> = {},
  ): Struct<Name, Fields> {
    // A world file runs with no type check.
    for (const name in values)
      if (!Object.hasOwn(layout.fields, name))
        throw unknownName('field of the structure', name, Object.keys(layout.fields))
    return new Struct(layout, new DataView(this.#buffer, this.#take(layout.size), layout.size)).set(values)
  }

  /** A kernel's functions, bound to this memory. */
  load<Calls>(kernel: Kernel<Calls>): Calls {
    return this.#instance(kernel).calls as Calls
  }

  /**
   * Runs a kernel function `(job, from, to)` over 0 up to `count`, in slices that threads may share out. The function
   * reads only what no slice writes, and writes only for its own indexes, so any slicing gives the same result. Slices
   * start at multiples of 64. `weight` is the cost of an index, where an agent's is 1: give it for rows of cells.
   */
  runSliced<Name extends string, Job extends Addressed>(
    kernel: Kernel<Record<NoInfer<Name>, (job: Job, from: number, to: number) => unknown>>,
    name: Name,
    job: NoInfer<Job>,
    count: number,
    weight = 1,
  ): void {
    const { module, calls, prepare } = this.#instance(kernel)
    if (!calls[name]) throw unknownName(`function of kernel ${kernel.name}`, name, Object.keys(calls))
    if (!Number.isInteger(count) || count < 0 || count > MAX_COUNT || !(weight > 0)) {
      throw new RangeError(`cannot slice ${count} indexes of weight ${weight}; expected a count, and a weight over 0`)
    }
    if (!this.#crew) return void calls[name](job, 0, count)
    prepare()
    const runHere = (from: number, to: number): unknown => calls[name](job, from, to)
    this.#crew.run({ kernel: kernel.name, module, name, job: addressOf(job, this.#buffer), count, weight, runHere })
  }

  /** @internal Ends this memory and its threads. Its kernels refuse to run and, unless it is shared, its arrays empty. */
  release(): void {
    if (this.#released) return
    this.#released = true
    // A shared buffer cannot be detached, so it is never reused: a view that someone has kept would reach another world.
    if (this.#crew) this.#crew.stop()
    else returnMemory(this.#wasm, this.#top)
  }

  #instance(kernel: Kernel<unknown>): Instance {
    this.#checkLive()
    const known = this.#instances.get(kernel)
    if (known) return known
    const module = compile(kernel, this.#crew !== undefined)
    const calls = { ...new WebAssembly.Instance(module, { env: { memory: this.#wasm } }).exports } as Instance['calls']
    const moveIn = kernel.slot === GUEST_SLOT ? this.#guests.admit() : undefined
    const prepare = (): void => {
      this.#checkLive()
      moveIn?.()
    }
    for (const name of kernel.takingPointers) calls[name] = takingViews(calls[name], this.#buffer, prepare)
    const instance = { module, calls, prepare }
    this.#instances.set(kernel, instance)
    return instance
  }

  /** A released memory's bytes may already be another simulation's. */
  #checkLive(): void {
    if (this.#released) throw new Error('this simulation has been disposed of')
  }

  #take(bytes: number): number {
    this.#checkLive()
    if (!(bytes >= 0)) throw new RangeError(`cannot take ${bytes} bytes of memory; expected 0 or more`)
    const start = this.#top
    const end = start + (Math.ceil(bytes / LINE_BYTES) + 1) * LINE_BYTES
    if (end > this.#limit) {
      const [has, needs] = [this.#limit, end].map(size => Math.ceil(size / MEGABYTE))
      throw new CapacityError(
        `the world has ${has} MB of memory and needs at least ${needs}; raise its \`memory\` setting (at most 4095)`,
      )
    }
    this.#top = end
    return start
  }
}

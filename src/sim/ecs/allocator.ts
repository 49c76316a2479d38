import { CapacityError } from '../errors.ts'
import { bytesOf, fromBytes } from '../kernel/arrays.ts'
import { ID_RANGE } from '../limits.ts'
import { BitecsMirror } from './bitecs-mirror.ts'
import { Members } from './members.ts'

export interface SavedIds {
  /** Freed ids in the order in which they will be reused. Every other id with a generation is alive. */
  readonly free: Uint8Array
  /** How often each id from 1 up has been freed. */
  readonly generations: Uint8Array
}

/** Hands out ids from 1, in bitECS's order, and the handles that tell one use of an id from the next. */
export class Allocator {
  readonly alive: Members
  highestId = 0
  /** Undefined until `startMirror`. */
  mirror: BitecsMirror | undefined
  /** The last is reused first. */
  #free: number[] = []
  readonly #generations: Uint32Array
  readonly #capacity: number

  constructor(capacity: number) {
    this.alive = new Members(capacity)
    this.#generations = new Uint32Array(capacity + 1)
    this.#capacity = capacity
  }

  startMirror(): BitecsMirror {
    this.mirror = new BitecsMirror(this.highestId, this.#freeInOrder())
    return this.mirror
  }

  take(): number {
    if (this.#free.length === 0 && this.highestId === this.#capacity) {
      throw new CapacityError(`the world is full at ${this.#capacity} entities; raise its \`capacity\` setting`)
    }
    const id = this.#free.pop() ?? ++this.highestId
    this.alive.add(id)
    this.mirror?.spawned(id)
    return id
  }

  /** Undoes the last `take`, so that the same ids follow as if it had never been. */
  giveBack(id: number, highestIdBefore: number): void {
    this.alive.delete(id)
    if (id <= highestIdBefore) this.#free.push(id)
    this.highestId = highestIdBefore
    this.mirror?.freed(id, this.highestId)
  }

  free(id: number): void {
    this.#free.push(id)
    this.#generations[id]++
    this.mirror?.freed(id, this.highestId)
  }

  /** Always above every id, so that one is never mistaken for the other. */
  handle(id: number): number {
    return (this.#generations[id] + 1) * ID_RANGE + id
  }

  resolve(handle: number): number | undefined {
    const id = handle % ID_RANGE
    return this.alive.has(id) && this.handle(id) === handle ? id : undefined
  }

  save(): SavedIds {
    this.mirror?.verify(this.alive.size)
    return {
      free: bytesOf(this.#freeInOrder()),
      generations: bytesOf(this.#generations.subarray(1, this.highestId + 1)),
    }
  }

  load(saved: SavedIds): void {
    const generations = fromBytes('u32', saved.generations)
    if (generations.length > this.#capacity) {
      throw new CapacityError(`the snapshot needs a \`capacity\` of ${generations.length}, but it is ${this.#capacity}`)
    }
    this.#generations.set(generations, 1)
    this.highestId = generations.length
    this.#free = Array.from(fromBytes('i32', saved.free).reverse())
    for (let id = 1; id <= this.highestId; id++) this.alive.add(id)
    for (const id of this.#free) this.alive.delete(id)
  }

  #freeInOrder(): Int32Array {
    return Int32Array.from(this.#free).reverse()
  }
}

import type { Digest } from '../kernel/digest.ts'
import { frozen } from '../plain.ts'
import { checkKeys, unknownName, validate } from '../validation.ts'
import type { DocumentComponent } from './component.ts'
import { checkKey, type IndexRange, OrderedIndex } from './ordered-index.ts'
import { Store, type StoreWatcher } from './store.ts'

export class DocumentStore extends Store implements StoreWatcher {
  override watcher: StoreWatcher = this
  readonly #documents = new Map<number, unknown>()
  /** By id; 0 until a document is first hashed. It grows with the ids in use, since a world has many kinds and much room. */
  #hashes = new BigUint64Array(0)
  /** Each is built when first asked for. */
  readonly #indexes = new Map<string, OrderedIndex>()

  constructor(name: string, capacity: number) {
    super(name, { kind: 'document' }, capacity)
  }

  get #definition(): DocumentComponent<unknown, string> {
    return this.definition as DocumentComponent<unknown, string>
  }

  accept(value: unknown): unknown {
    return frozen(validate(this.#definition.schema, value, this.name), this.name)
  }

  read(id: number): unknown {
    return this.#documents.get(id)
  }

  write(id: number, document: unknown): void {
    this.#documents.set(id, document)
    if (id < this.#hashes.length) this.#hashes[id] = 0n
  }

  clear(id: number): void {
    this.#documents.delete(id)
  }

  /** A bad key must refuse the document whether or not anyone has asked for its index yet. */
  check(_id: number, document: unknown): void {
    for (const [name, keyOf] of Object.entries(this.#definition.indexes))
      checkKey(keyOf(document as never), this.name, name)
  }

  entered(id: number): void {
    for (const index of this.#indexes.values()) index.add(id, this.read(id))
  }

  leaving(id: number): void {
    for (const index of this.#indexes.values()) index.delete(id, this.read(id))
  }

  /** The index, ready for a lookup of `range`. */
  indexFor(name: string, range: IndexRange): OrderedIndex {
    checkKeys("a lookup's range", range, 'equals from to reverse limit')
    let index = this.#indexes.get(name)
    if (!index) {
      const { indexes } = this.#definition
      if (!Object.hasOwn(indexes, name)) throw unknownName(`index of ${this.name}`, name, Object.keys(indexes))
      index = new OrderedIndex(indexes[name])
      for (const id of this.members.ids()) index.add(id, this.read(id))
      this.#indexes.set(name, index)
    }
    return index
  }

  save(ids: Int32Array): unknown[] {
    return Array.from(ids, id => this.read(id))
  }

  load(ids: Int32Array, documents: unknown[]): void {
    for (let index = 0; index < ids.length; index++) this.write(ids[index], frozen(documents[index], this.name))
  }

  override fingerprint(ids: Int32Array, digest: Digest): Uint8Array {
    const highest = ids.at(-1) ?? -1
    if (highest >= this.#hashes.length) {
      const known = this.#hashes
      this.#hashes = new BigUint64Array(Math.ceil(1.5 * (highest + 1)))
      this.#hashes.set(known)
    }
    const hashes = new BigUint64Array(ids.length)
    for (let index = 0; index < ids.length; index++) {
      this.#hashes[ids[index]] ||= digest.ofValue(this.read(ids[index]))
      hashes[index] = this.#hashes[ids[index]]
    }
    return new Uint8Array(hashes.buffer)
  }
}

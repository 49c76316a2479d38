import type { World as BitecsWorld } from 'bitecs'
import { InputError } from '../errors.ts'
import type { Journal } from '../journal.ts'
import type { Memory } from '../kernel/memory.ts'
import { MAX_ENTITIES } from '../limits.ts'
import { Allocator } from './allocator.ts'
import type { Component, Part, Relation } from './component.ts'
import { type Ids, Queries, type Term } from './queries.ts'
import type { RelationStore } from './relation-store.ts'
import type { Store } from './store.ts'
import { Stores } from './stores.ts'

/** Every change to which entities exist and what they have, each with its undo. */
export class Entities {
  readonly ids: Allocator
  readonly stores: Stores
  /** While a system runs, queries keep the members that they had when it began. */
  holdQueries = false
  /**
   * Outside a tick, a query gives a copy of its list, so that a metric which sorts one changes no run.
   * Undefined during a tick; replace it to give the next reader copies of its own.
   */
  copies: WeakMap<Ids, Ids> | undefined = new WeakMap()
  readonly #queries: Queries
  readonly #journal: Journal
  /** Despawned since the last commit. Their ids are not reused until then. */
  readonly #despawned: number[] = []
  readonly #isDespawned: Uint8Array
  /** A rollback can lower the highest id, but bits above it may already be published. */
  #highestIdEver = 0

  constructor(capacity: number, memory: Memory, journal: Journal) {
    this.ids = new Allocator(capacity)
    this.stores = new Stores(capacity, memory)
    this.#queries = new Queries(this.stores, this.ids.alive)
    this.#journal = journal
    this.#isDespawned = new Uint8Array(capacity + 1)
  }

  query(terms: readonly Term[]): Ids {
    if (!this.holdQueries) this.#publish()
    const ids = this.#queries.list(terms, this.#highestIdEver)
    const { copies } = this
    if (!copies) return ids
    if (!copies.has(ids)) copies.set(ids, ids.slice())
    return copies.get(ids) as Ids
  }

  /** The bitECS world, with every entity and membership in it from now on. */
  bitecs(): BitecsWorld {
    if (this.ids.mirror) return this.ids.mirror.world
    const mirror = this.ids.startMirror()
    for (const store of this.stores.all) {
      for (const members of [store.members, store.despawned]) for (const id of members.ids()) mirror.attached(id, store)
    }
    return mirror.world
  }

  spawn(parts: readonly Part[]): number {
    const recording = this.#journal.beforeChange()
    const highestId = this.ids.highestId
    const id = this.ids.take()
    if (recording) this.#journal.undoWith(this.ids, this.ids.giveBack, id, highestId)
    try {
      for (const part of parts) this.#setPart(id, part)
    } catch (error) {
      // A system that catches the error must not be left with half an entity.
      this.despawn(id)
      throw error
    }
    return id
  }

  set(id: number, parts: readonly Part[]): void {
    if (this.accepts(id)) for (const part of parts) this.#setPart(id, part)
  }

  remove(id: number, component: Component): void {
    if (!this.accepts(id)) return
    const store = this.stores.of(component)
    store.watcher?.checkRemoval?.(id)
    if (component.kind === 'relation') this.#unlinkTargets(store as RelationStore, id)
    else if (store.members.has(id)) this.#detach(store, id)
  }

  despawn(first: number): void {
    if (this.stores.relations.length === 0) {
      if (this.accepts(first)) this.#retire(first)
      return
    }
    // A list in place of recursion, since a chain of dependants may be as long as the world is large.
    const pending = [first]
    for (const id of pending) {
      if (!this.accepts(id)) continue
      for (const store of this.stores.relations) {
        this.#unlinkTargets(store, id)
        for (const subject of store.subjects(id)) {
          this.#unlink(store, subject, id)
          if (store.despawnWithTarget) pending.push(subject)
        }
      }
      this.#retire(id)
    }
  }

  relate(subject: number, relation: Relation, target: number): void {
    const store = this.stores.ofKind<RelationStore>(relation, 'relation')
    if (!this.accepts(subject) || !this.accepts(target) || store.linked(subject, target)) return
    if (relation.exclusive) this.#unlinkTargets(store, subject)
    store.link(subject, target)
    if (this.#journal.inTransaction) this.#journal.record(() => store.unlink(subject, target))
    if (!store.members.has(subject)) this.attach(store, subject, undefined)
  }

  unrelate(subject: number, relation: Relation, target: number): void {
    const store = this.stores.ofKind<RelationStore>(relation, 'relation')
    if (this.accepts(subject) && store.linked(subject, target)) this.#unlink(store, subject, target)
  }

  /** The store, once it is certain that it has a value for `id`. */
  holding(id: number, component: Component, advice = ''): Store {
    const store = this.stores.of(component)
    if (store.members.has(id) || store.despawned.has(id)) return store
    this.checkExists(id)
    throw new InputError(`entity ${id} has no ${component.name}${advice && `; ${advice}`}`)
  }

  /** Passes for the living, and for those whom the running system has despawned. */
  checkExists(id: number): void {
    if (this.ids.alive.has(id) || this.#isDespawned[id]) return
    const hint = id > MAX_ENTITIES ? '; that is a handle, which `resolve` turns into an id' : ''
    throw new InputError(`there is no entity ${id}${hint}`)
  }

  /** Call before changing an entity. False for one that this system has despawned: changes to it are dropped. */
  accepts(id: number): boolean {
    this.#journal.beforeChange()
    if (this.ids.alive.has(id)) return true
    this.checkExists(id)
    return false
  }

  /** Frees what was despawned, and shows every change to queries. */
  commit(): void {
    const gone = this.#despawned
    for (const id of gone) {
      this.ids.free(id)
      this.#isDespawned[id] = 0
    }
    for (const store of this.stores.all) {
      for (let index = 0; store.despawned.size > 0; index++) {
        if (!store.despawned.has(gone[index])) continue
        store.despawned.delete(gone[index])
        store.clear(gone[index])
      }
    }
    this.#despawned.length = 0
    this.#publish()
  }

  /** Makes `id` a member, with a value that the store has accepted. */
  attach(store: Store, id: number, value: unknown): void {
    store.initialise(id)
    if (value !== undefined) store.write(id, value)
    if (this.#journal.inTransaction) this.#journal.undoWith(this, this.#detach, store, id)
    this.enrol(store, id)
  }

  /** Makes `id` a member, with the value that is already in place. */
  enrol(store: Store, id: number): void {
    store.members.add(id)
    store.watcher?.entered?.(id)
    this.ids.mirror?.attached(id, store)
  }

  #publish(): void {
    this.#highestIdEver = Math.max(this.#highestIdEver, this.ids.highestId)
    this.ids.alive.publish(this.#highestIdEver)
    for (const store of this.stores.all) store.members.publish(this.#highestIdEver)
  }

  #setPart(id: number, part: Part): void {
    const valued = typeof part === 'object' && part !== null && 'component' in part
    const store = this.stores.of(valued ? part.component : part)
    const value = valued || store.shape.kind !== 'numeric' ? store.accept(valued ? part.value : undefined) : undefined
    store.watcher?.check(id, value)
    if (store.members.has(id)) {
      if (value !== undefined) this.#overwrite(store, id, value)
      return
    }
    for (const required of store.requires) this.#setPart(id, required)
    this.attach(store, id, value)
  }

  #overwrite(store: Store, id: number, value: unknown): void {
    if (this.#journal.inTransaction) this.#journal.undoWith(this, this.#overwrite, store, id, store.read(id))
    store.watcher?.leaving?.(id)
    store.write(id, value)
    store.watcher?.entered?.(id)
  }

  #detach(store: Store, id: number): void {
    if (this.#journal.inTransaction) this.#journal.undoWith(this, this.attach, store, id, store.read(id))
    store.watcher?.leaving?.(id)
    store.members.delete(id)
    this.ids.mirror?.detached(id, store)
    store.clear(id)
  }

  #retire(id: number): void {
    for (const store of this.stores.all) {
      if (!store.members.has(id)) continue
      store.watcher?.leaving?.(id)
      store.members.delete(id)
      store.despawned.add(id)
    }
    this.ids.alive.delete(id)
    this.#despawned.push(id)
    this.#isDespawned[id] = 1
    if (this.#journal.inTransaction) this.#journal.undoWith(this, this.#revive, id)
  }

  #revive(id: number): void {
    this.#isDespawned[id] = 0
    this.#despawned.pop()
    this.ids.alive.add(id)
    for (const store of this.stores.all) {
      if (!store.despawned.has(id)) continue
      store.despawned.delete(id)
      store.members.add(id)
      store.watcher?.entered?.(id)
    }
  }

  #unlinkTargets(store: RelationStore, subject: number): void {
    if (store.members.has(subject)) for (const target of store.targets(subject)) this.#unlink(store, subject, target)
  }

  #unlink(store: RelationStore, subject: number, target: number): void {
    store.unlink(subject, target)
    if (this.#journal.inTransaction) this.#journal.record(() => store.link(subject, target))
    if (store.targets(subject, 1).length === 0) this.#detach(store, subject)
  }
}

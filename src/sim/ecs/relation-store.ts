import { InputError } from '../errors.ts'
import { bytesOf, fromBytes } from '../kernel/arrays.ts'
import { ID_RANGE } from '../limits.ts'
import type { Relation } from './component.ts'
import { SortedList, type Span } from './sorted-list.ts'
import { Store } from './store.ts'

const ascending = (a: number, b: number): number => a - b
const firstOf = (pair: number): number => Math.floor(pair / ID_RANGE)

function partners(pairs: SortedList<number>, id: number, limit?: number): number[] {
  const span: Span<number> = { reached: pair => firstOf(pair) >= id, passed: pair => firstOf(pair) > id }
  return pairs.range(span, false, limit).map(pair => pair % ID_RANGE)
}

/**
 * Links as sorted pairs of ids, in both directions. The members are the subjects. bitECS's own relations make a
 * component of every target, which makes each despawn cost time in proportion to the number of targets.
 */
export class RelationStore extends Store {
  readonly #bySubject = new SortedList(ascending)
  readonly #byTarget = new SortedList(ascending)
  /** Kept here too, since a despawn may come before a restored world has used the relation. */
  despawnWithTarget = false

  constructor(name: string, capacity: number) {
    super(name, { kind: 'relation' }, capacity)
  }

  override bind(definition: Relation): void {
    super.bind(definition)
    this.despawnWithTarget = definition.despawnWithTarget
  }

  linked(subject: number, target: number): boolean {
    return this.#bySubject.has(subject * ID_RANGE + target)
  }

  link(subject: number, target: number): void {
    this.#bySubject.add(subject * ID_RANGE + target)
    this.#byTarget.add(target * ID_RANGE + subject)
  }

  unlink(subject: number, target: number): void {
    this.#bySubject.delete(subject * ID_RANGE + target)
    this.#byTarget.delete(target * ID_RANGE + subject)
  }

  targets(subject: number, limit?: number): number[] {
    return partners(this.#bySubject, subject, limit)
  }

  subjects(target: number): number[] {
    return partners(this.#byTarget, target)
  }

  accept(): never {
    throw new InputError(`${this.name} is a relation; link entities with \`relate\``)
  }

  // Links are added and removed one by one, so membership carries no value of its own.
  read(): undefined {}
  write(): void {}
  clear(): void {}

  save(): { despawnWithTarget: boolean; subjects: Uint8Array; targets: Uint8Array } {
    const pairs = this.#bySubject.range({ reached: () => true, passed: () => false })
    return {
      despawnWithTarget: this.despawnWithTarget,
      subjects: bytesOf(Int32Array.from(pairs, firstOf)),
      targets: bytesOf(Int32Array.from(pairs, pair => pair % ID_RANGE)),
    }
  }

  load(_ids: Int32Array, saved: ReturnType<RelationStore['save']>): void {
    if (!this.definition) this.despawnWithTarget = saved.despawnWithTarget
    const targets = fromBytes('i32', saved.targets)
    for (const [index, subject] of fromBytes('i32', saved.subjects).entries()) this.link(subject, targets[index])
  }
}

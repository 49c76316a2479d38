import { InputError } from '../errors.ts'
import type { Memory } from '../kernel/memory.ts'
import { compareText } from '../plain.ts'
import { ArenaStore } from './arena-store.ts'
import { ColumnStore } from './column-store.ts'
import { type Component, checkComponent } from './component.ts'
import { DocumentStore } from './document-store.ts'
import { RelationStore } from './relation-store.ts'
import type { Shape, Store } from './store.ts'

export function shapeOf(component: Component): Shape {
  if (component.kind === 'numeric') return { kind: 'numeric', fields: component.fields }
  return component.kind === 'arena' ? { kind: 'arena', type: component.type } : { kind: component.kind }
}

/** A simulation's stores. One is made when its component is first used, or when a snapshot names it. */
export class Stores {
  readonly all: Store[] = []
  /** By name. Their order decides that of a cascade of despawns, and so which ids come next: it cannot be that of first use. */
  readonly relations: RelationStore[] = []
  readonly #byName = new Map<string, Store>()
  readonly #byDefinition = new Map<Component, Store>()
  readonly #capacity: number
  readonly #memory: Memory
  #disposed = false

  constructor(capacity: number, memory: Memory) {
    this.#capacity = capacity
    this.#memory = memory
  }

  of(component: Component): Store {
    return this.#byDefinition.get(component) ?? this.#bind(component)
  }

  ofKind<Kind extends Store>(component: Component, kind: Component['kind']): Kind {
    const store = this.of(component)
    if (component.kind !== kind)
      throw new InputError(`${component.name} is a ${component.kind} component; expected ${kind}`)
    return store as Kind
  }

  /** Makes every later use of a component an error, at no cost to the uses before. */
  unbind(): void {
    this.#byDefinition.clear()
    this.#disposed = true
  }

  named(name: string): Store | undefined {
    return this.#byName.get(name)
  }

  /** A store that is not yet one of the world's. */
  create(name: string, shape: Shape): Store {
    if (shape.kind === 'numeric') return new ColumnStore(name, shape.fields, this.#capacity, this.#memory)
    if (shape.kind === 'arena') return new ArenaStore(name, shape.type, this.#capacity, this.#memory)
    return new (shape.kind === 'document' ? DocumentStore : RelationStore)(name, this.#capacity)
  }

  register(name: string, shape: Shape, version: number): Store {
    const store = this.create(name, shape)
    store.version = version
    this.all.push(store)
    if (store instanceof RelationStore) {
      this.relations.push(store)
      this.relations.sort((a, b) => compareText(a.name, b.name))
    }
    this.#byName.set(name, store)
    return store
  }

  #bind(component: Component): Store {
    if (this.#disposed) throw new Error('this simulation has been disposed of')
    checkComponent(component)
    const { name, version } = component
    const restored = this.#byName.get(name)
    if (restored?.definition) throw new InputError(`two different components are named ${name}; a name is used once`)
    if (restored && !fits(restored, component))
      throw misfit(component, restored, "and list it in the world's `components`")
    const store = restored ?? this.register(name, shapeOf(component), version)
    store.bind(component)
    this.#byDefinition.set(component, store)
    return store
  }
}

export function fits({ shape, version }: { shape: Shape; version: number }, component: Component): boolean {
  return version === component.version && JSON.stringify(shape) === JSON.stringify(shapeOf(component))
}

export function misfit(component: Component, saved: { shape: Shape; version: number }, advice = ''): InputError {
  const describe = (shape: Shape, version: number): string => `version ${version}, ${JSON.stringify(shape)}`
  return new InputError(
    `the snapshot holds ${component.name} as ${describe(saved.shape, saved.version)}, but the world defines ` +
      `${describe(shapeOf(component), component.version)}; give it a higher \`version\` and a \`migrate\` ${advice}`.trim(),
  )
}

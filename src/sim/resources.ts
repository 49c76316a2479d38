import { InputError } from './errors.ts'
import type { Journal } from './journal.ts'
import { byName, frozen, normalised } from './plain.ts'
import { readOnlyView } from './read-only.ts'
import { checkKeys, checkName } from './validation.ts'

export interface Resource<Value extends object = object> {
  readonly kind: 'resource'
  readonly name: string
  readonly initial: Value
  readonly version: number
  readonly migrate?: (saved: never, version: number) => Value
}

export interface SavedResource {
  readonly version: number
  readonly value: object
}

/** State that belongs to no entity: an object of JSON data, which systems change in place. */
export function resource<Value extends object>(
  name: string,
  initial: Value,
  options: { readonly version?: number; migrate?(saved: never, version: number): NoInfer<Value> } = {},
): Resource<Value> {
  checkKeys(`the options of ${name}`, options, 'version migrate')
  const { version = 1, migrate } = options
  return { kind: 'resource', name: checkName('a resource', name), initial: frozen(initial, name), version, migrate }
}

interface Entry {
  definition?: Resource
  version: number
  value: object
}

function overwrite(target: object, source: object): void {
  if (Array.isArray(target)) target.length = 0
  for (const key of Object.keys(target)) Reflect.deleteProperty(target, key)
  Object.assign(target, source)
}

/** Every object and array that can be changed through `value`, and whether any is reached in two ways. */
function mutableParts(value: object): { parts: Set<object>; shared: boolean } {
  const parts = new Set([value])
  let shared = false
  for (const part of parts) {
    for (const child of Object.values(part)) {
      if (typeof child !== 'object' || child === null || Object.isFrozen(child)) continue
      shared ||= parts.has(child)
      parts.add(child)
    }
  }
  return { parts, shared }
}

/** Puts everything back in place, so that a part which a system holds is still a part afterwards. */
function undoFor(value: object): () => void {
  const copies = Array.from(mutableParts(value).parts, part => [part, Array.isArray(part) ? [...part] : { ...part }])
  return () => {
    for (const [part, copy] of copies) overwrite(part, copy)
  }
}

export class Resources {
  /** While true, `get` gives views that refuse writes. */
  sealed = false
  readonly #entries = new Map<string, Entry>()
  /** The values that the running system or input has taken, and so may change at any moment. */
  readonly #lent = new Set<object>()
  readonly #journal: Journal

  constructor(journal: Journal) {
    this.#journal = journal
    journal.onOpen = (): void => {
      for (const value of this.#lent) journal.record(undoFor(value))
    }
  }

  get<Value extends object>(definition: Resource<Value>): Value {
    const value = this.peek(definition)
    if (this.sealed) return readOnlyView(value, definition.name)
    if (this.#journal.writable && !this.#lent.has(value)) {
      this.#lent.add(value)
      if (this.#journal.inTransaction) this.#journal.recordAtEveryLevel(undoFor(value))
    }
    return value
  }

  /** For a reader that will not write, and so needs neither a view nor the copy that a transaction takes. */
  peek<Value extends object>(definition: Resource<Value>): Readonly<Value> {
    const entry = this.#entries.get(definition.name)
    return (entry?.definition === definition ? entry : this.#bind(definition, entry)).value as Value
  }

  /** Call when a system or input ends. */
  recall(): void {
    if (this.#lent.size > 0) this.#lent.clear()
  }

  /** One that still has its first value is left out, since a watcher may have been the first to mention it. */
  save(): [string, SavedResource][] {
    const saved: [string, SavedResource][] = []
    for (const [name, { definition, version, value }] of this.#entries) {
      const copy = normalised(value, name)
      if (mutableParts(value).shared)
        throw new Error(`${name} holds one object in two places, which a restore would part; store a copy`)
      if (JSON.stringify(copy) !== JSON.stringify(definition?.initial)) saved.push([name, { version, value: copy }])
    }
    return saved.sort(byName)
  }

  load(name: string, { version, value }: SavedResource): void {
    const definition = this.#entries.get(name)?.definition
    if (!definition || definition.version === version) this.#entries.set(name, { definition, version, value })
    else if (!definition.migrate || version > definition.version) throw misfit(definition, version)
    else overwrite(this.get(definition), normalised(definition.migrate(value as never, version), name))
  }

  #bind(definition: Resource, restored: Entry | undefined): Entry {
    const { name, version, initial } = definition
    if (restored?.definition) throw new InputError(`two different resources are named ${name}; a name is used once`)
    if (restored && restored.version !== version) throw misfit(definition, restored.version)
    const entry = { definition, version, value: restored?.value ?? normalised(initial, name) }
    this.#entries.set(name, entry)
    return entry
  }
}

function misfit({ name, version }: Resource, saved: number): InputError {
  return new InputError(
    `the snapshot holds version ${saved} of ${name}, but the world defines version ${version}; ` +
      "give it a `migrate`, and list it in the world's `components`",
  )
}

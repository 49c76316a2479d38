import { checkNumber } from './ecs/column-store.ts'
import { checkNumberType } from './ecs/component.ts'
import { InputError } from './errors.ts'
import type { Journal } from './journal.ts'
import { type ArrayOf, bytesOf, indexOfNaN, type NumberType } from './kernel/arrays.ts'
import type { Memory } from './kernel/memory.ts'
import { byName } from './plain.ts'
import { checkName } from './validation.ts'

export interface Layer<Type extends NumberType = NumberType> {
  readonly kind: 'layer'
  readonly name: string
  readonly type: Type
}

export interface SavedLayer {
  readonly type: NumberType
  readonly values: Uint8Array
}

/** A number for every cell of the grid, such as grass or scent. It is state, and starts at zero. */
export function layer<Type extends NumberType>(name: string, type: Type): Layer<Type> {
  checkNumberType(type, name)
  return { kind: 'layer', name: checkName('a layer', name), type }
}

function misfit(name: string, saved: NumberType, defined: NumberType): InputError {
  return new InputError(`the snapshot holds layer ${name} as ${saved}, not ${defined}`)
}

export class Layers {
  readonly #entries = new Map<string, { definition?: Layer; type: NumberType; values: ArrayOf }>()
  readonly #cells: number
  readonly #memory: Memory
  readonly #journal: Journal

  constructor(cells: number, memory: Memory, journal: Journal) {
    this.#cells = cells
    this.#memory = memory
    this.#journal = journal
  }

  get(definition: Layer): ArrayOf {
    const { name, type } = definition
    let entry = this.#entries.get(name)
    if (entry?.definition === definition) return entry.values
    if (this.#cells === 0) throw new InputError(`layer ${name} needs a grid; give the world \`space: grid(...)\``)
    if (entry?.definition) throw new InputError(`two different layers are named ${name}; a name is used once`)
    if (entry && entry.type !== type) throw misfit(name, entry.type, type)
    entry = { definition, type, values: entry?.values ?? this.#memory.array(type, this.#cells) }
    this.#entries.set(name, entry)
    return entry.values
  }

  /** One from a snapshot has none until the world uses it. */
  definitions(): Layer[] {
    return [...this.#entries.values()].flatMap(({ definition }) => definition ?? [])
  }

  names(): string[] {
    return [...this.#entries.keys()].sort()
  }

  set(definition: Layer, cell: number, value: number): void {
    checkNumber(value, definition.type, definition.name)
    const values = this.get(definition)
    const before = values[cell]
    if (this.#journal.beforeChange()) this.#journal.record(() => values.set([before], cell))
    values[cell] = value
  }

  /** One that is all zeros is left out, since a watcher may have been the first to mention it. */
  save(): [string, SavedLayer][] {
    const saved: [string, SavedLayer][] = []
    for (const [name, { type, values }] of this.#entries) {
      if (indexOfNaN(values) >= 0)
        throw new Error(`layer ${name} is NaN at cell ${indexOfNaN(values)}; NaN is not state`)
      if (bytesOf(values).some(Boolean)) saved.push([name, { type, values: bytesOf(values) }])
    }
    return saved.sort(byName)
  }

  load(name: string, { type, values }: SavedLayer): void {
    const entry = this.#entries.get(name) ?? { type, values: this.#memory.array(type, this.#cells) }
    if (entry.type !== type) throw misfit(name, type, entry.type)
    bytesOf(entry.values).set(values)
    this.#entries.set(name, entry)
  }
}

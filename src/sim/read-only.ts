/** So that a part is always the same view, which `includes` and the like rely on. */
const views = new WeakMap<object, object>()

/** A view of a resource's value, and of all within it, that refuses every write. It costs only as much as is read. */
export function readOnlyView<Value>(value: Value, name: string): Value {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value
  if (!views.has(value)) {
    const refuse = (): never => {
      throw new Error(`a free action or an observation may only read, but it tried to change ${name}`)
    }
    const get = (target: object, key: PropertyKey): unknown => readOnlyView(Reflect.get(target, key), name)
    views.set(
      value,
      new Proxy(value, { get, set: refuse, defineProperty: refuse, deleteProperty: refuse, preventExtensions: refuse }),
    )
  }
  return views.get(value) as Value
}

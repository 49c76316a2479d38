// An action's JSON Schema as the fields of a form, and what was typed in them as its input. The law judges the rest.

interface Schema {
  readonly type?: string | readonly string[]
  readonly enum?: readonly unknown[]
  readonly anyOf?: readonly Schema[]
  readonly properties?: Readonly<Record<string, Schema>>
  readonly required?: readonly string[]
  readonly description?: string
  readonly default?: unknown
}

export interface Argument {
  /** Such as `cell.x`. */
  readonly name: string
  readonly path: readonly string[]
  readonly kind: 'text' | 'number' | 'choice' | 'json'
  readonly choices: readonly unknown[]
  readonly isRequired: boolean
  readonly description?: string
  readonly usual?: unknown
}

/** Deeper objects are typed as JSON. */
const DEEPEST = 2

export function argumentsOf({ properties = {}, required = [] }: Schema, outer?: Argument): Argument[] {
  return Object.entries(properties).flatMap(([key, given], index) => {
    const kinds = given.anyOf?.filter(({ type }) => type !== 'null')
    const schema = kinds?.length === 1 ? { ...given, ...kinds[0] } : given
    const types = [schema.type].flat().filter(type => type !== 'null')
    const type = types.length === 1 ? types[0] : undefined
    const choices = schema.enum ?? (type === 'boolean' ? [true, false] : [])
    const path = [...(outer?.path ?? []), key]
    const plain = type === 'string' ? 'text' : type === 'number' || type === 'integer' ? 'number' : 'json'
    const argument: Argument = {
      name: path.join('.'),
      path,
      kind: choices.length > 0 ? 'choice' : plain,
      choices,
      isRequired: required.includes(key) && (outer?.isRequired ?? true),
      description: schema.description ?? (index === 0 ? outer?.description : undefined),
      usual: schema.default,
    }
    return schema.properties && path.length < DEEPEST ? argumentsOf(schema, argument) : argument
  })
}

function read({ name, kind, choices }: Argument, text: string): unknown {
  if (kind === 'text') return text
  if (kind === 'choice') return choices[Number(text)]
  if (kind === 'number') {
    if (Number.isFinite(Number(text))) return Number(text)
    throw new Error(`${name} is “${text}”; expected a number`)
  }
  try {
    return JSON.parse(text)
  } catch {
    throw new Error(`${name} is not JSON; write it as ["a", "b"], {"x": 1} or "text"`)
  }
}

/** A choice is given as its index. What was left empty is left out. */
export function inputOf(all: readonly Argument[], typed: ReadonlyMap<string, string>): Record<string, unknown> {
  const input: Record<string, unknown> = {}
  for (const argument of all) {
    const text = typed.get(argument.name) ?? ''
    if (!text.trim()) continue
    const [key, inner] = argument.path
    const value = read(argument, text)
    input[key] = inner === undefined ? value : { ...(input[key] as object), [inner]: value }
  }
  return input
}

// `$params.NAME`, which may stand for any value in a file.

import { verbatim } from '../../../systems/behaviour/values.ts'
import { unknownName } from '../../sim/validation.ts'
import type { Path } from './issues.ts'
import { Heading } from './schema.ts'
import type { Source } from './source.ts'

type Values = Readonly<Record<string, unknown>>

const REFERENCE = /^\$params\.(\w+)$/
/** A host needs these before it has read the parameters. */
const FIXED = [
  ...Object.keys(Heading.shape),
  'map.file',
  'map.blocked',
  'map.legend',
  'town.residents',
  'town.memories',
  'services.packs',
  'uncompiled',
  'look',
]

/** The parameter that a whole value stands for, if any. */
export function parameterIn(value: unknown): string | undefined {
  return typeof value === 'string' ? REFERENCE.exec(value)?.[1] : undefined
}

function isFixed([section, key]: Path): boolean {
  return FIXED.includes(String(section)) || FIXED.includes(`${section}.${key}`)
}

/** A template of a behaviour has parameters too, which come first. */
function belongsToTemplate(name: string, path: Path, source: Source): boolean {
  const own = path[0] === 'behaviours' && path[2] === 'templates' && source.valueAt([...path.slice(0, 4), 'params'])
  return Array.isArray(own) && own.includes(name)
}

/** A copy of the file's data, with each reference replaced by its parameter's value. */
export function withParameters(data: unknown, params: Values, live: readonly string[], source: Source): unknown {
  function fill(value: unknown, path: Path): unknown {
    if (Array.isArray(value)) return value.map((item, index) => fill(item, [...path, index]))
    if (typeof value === 'object' && value !== null)
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item, [...path, key])]))
    const name = parameterIn(value)
    if (name === undefined || belongsToTemplate(name, path, source)) return value
    if (isFixed(path)) source.refuse(path, 'this is read before the parameters are, so it cannot be one')
    if (!Object.hasOwn(params, name)) source.refuse(path, unknownName('parameter', name, Object.keys(params)).message)
    if (live.includes(name))
      source.refuse(path, `${name} is live, but this is read once; read it in an expression, as params.${name}`)
    const given = params[name]
    // A behaviour or a step would look for references of its own in the text.
    const isReadAgain = path[0] === 'behaviours' || (path[0] === 'services' && path.includes('input'))
    return isReadAgain && typeof given === 'string' ? verbatim(given) : given
  }
  return fill(data, [])
}

// zod's findings, as one sentence each about one key.

import type * as z from 'zod'
import { unknownName } from '../../sim/validation.ts'
import { quote } from '../problems.ts'

export type Path = readonly (string | number)[]

interface Fault {
  readonly path: Path
  readonly problem: string
  /** The path ends in a key that does not belong. */
  readonly stray?: boolean
}

type Issue = z.core.$ZodIssue

/** Of one object. Finding the nearest spelling of each is slow. */
const MAX_STRAYS = 100

const TYPES: Readonly<Record<string, string>> = {
  array: 'a list',
  tuple: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'an object',
  record: 'an object',
  string: 'text',
}

function bound(issue: z.core.$ZodRawIssue<z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig>): string {
  const [limit, within, beyond] =
    issue.code === 'too_small' ? [issue.minimum, 'at least', 'more than'] : [issue.maximum, 'at most', 'less than']
  const unit = { string: ' character', array: ' item' }[issue.origin as string]
  return `expected ${issue.inclusive === false ? beyond : within} ${limit}${unit ? unit + (limit === 1 ? '' : 's') : ''}`
}

/** Only here is the schema at hand, and so its keys. A schema's own wording comes first. */
function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'unrecognized_keys': {
      const known = Object.keys((issue.inst as z.ZodObject).shape)
      return issue.keys
        .slice(0, MAX_STRAYS)
        .map(key => unknownName('key', key, known).message)
        .join('\n')
    }
    case 'invalid_type':
      return `expected ${TYPES[issue.expected] ?? issue.expected}`
    case 'too_small':
    case 'too_big':
      return bound(issue)
    default:
      return undefined
  }
}

/** Whether a branch of a union failed for being another kind of thing altogether. */
function isOtherKind(issues: readonly Issue[], input: unknown): boolean {
  return issues.some(issue => {
    if (issue.path.length > 0) return false
    if (issue.code === 'invalid_union') return issue.errors.every(branch => isOtherKind(branch, input))
    if (issue.code === 'invalid_value') return issue.values.length === 1 || typeof input !== typeof issue.values[0]
    return (issue.code === 'invalid_type' && issue.expected !== 'int') || issue.code === 'custom'
  })
}

function kindsOf(issue: Issue): string[] {
  if (issue.code === 'invalid_union') return issue.errors.flatMap(([first]) => kindsOf(first))
  if (issue.code === 'invalid_value') return issue.values.map(String)
  return issue.code === 'invalid_type' && issue.expected !== 'null' ? [TYPES[issue.expected] ?? issue.expected] : []
}

function mismatch(input: unknown, expected: string): string {
  if (input === undefined) return `it is missing; ${expected}`
  if (input === null) return `it has no value; ${expected} (text that starts with "#" needs quotes)`
  const hint = typeof input !== 'object' && typeof input !== 'string' && /\btext\b/.test(expected) ? ', in quotes' : ''
  return `found ${quote(input)}; ${expected}${hint}`
}

function faultsIn(issue: Issue, outer: Path): Fault[] {
  const path = [...outer, ...(issue.path as Path)]
  const { input, message } = issue
  switch (issue.code) {
    case 'unrecognized_keys': {
      const problems = message.split('\n')
      return issue.keys
        .slice(0, problems.length)
        .map((key, at) => ({ path: [...path, key], problem: problems[at], stray: true }))
    }
    case 'invalid_key':
      return [{ path, problem: `the name is not allowed; ${issue.issues[0].message}` }]
    case 'invalid_value':
      if (typeof input === 'string')
        return [{ path, problem: unknownName('value', input, issue.values.map(String)).message }]
      return [{ path, problem: mismatch(input, `expected one of: ${issue.values.join(', ')}`) }]
    case 'invalid_union': {
      const [meant] = issue.errors.filter(branch => !isOtherKind(branch, input)).sort((a, b) => a.length - b.length)
      if (meant) return meant.flatMap(inner => faultsIn(inner, path))
      return [{ path, problem: mismatch(input, `expected ${[...new Set(kindsOf(issue))].join(', or ')}`) }]
    }
    case 'custom':
      return [{ path, problem: message }]
    default:
      return [{ path, problem: mismatch(input, message) }]
  }
}

/** The parsed value, or else its faults. Stray keys come first, since a misspelt key is also a missing one. */
export function examine<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
): { readonly data: z.output<Schema> } | { readonly faults: readonly Fault[] } {
  const result = schema.safeParse(value, { reportInput: true, error: wording })
  if (result.success) return { data: result.data }
  const faults = result.error.issues.flatMap(issue => faultsIn(issue, []))
  return { faults: [...faults.filter(({ stray }) => stray), ...faults.filter(({ stray }) => !stray)] }
}

/** A section whose contents are all commented out has no value, and counts as absent. An unknown key stays, to be refused. */
export function withoutBlankSections({ shape }: z.ZodObject, data: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(data).filter(([key, value]) => value !== null || !Object.hasOwn(shape, key)))
}

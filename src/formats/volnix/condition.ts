// A condition of Volnix's, as CEL. There an argument that was not given is None; here reading one refuses the action.

import * as z from 'zod'
import { argumentTypes } from '../../policy/types.ts'
import { InputError } from '../../sim/errors.ts'
import { unknownName } from '../../sim/validation.ts'
import { type Literal, type Node, parsePython } from './python.ts'

export interface Subject {
  /** Of the actions that the policy is on. */
  readonly inputs: readonly z.ZodObject[]
  /** Our actions, for the name of an action or a service. */
  actionsFor(name: string): readonly string[]
  /** CEL for `input.amount OPERATOR number`, where that needs more than its plain words. */
  amount?(operator: string, number: number): string
}

type Comparison = Extract<Node, { readonly operator: string }>

const NAMES: ReadonlyMap<string, string> = new Map([
  ['actor.id', 'actor.name'],
  ['actor.role', 'actor.role'],
])
const MIRRORED: Readonly<Record<string, string>> = {
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
  '==': '==',
  '!=': '!=',
}

function literal(value: Literal): string {
  if (typeof value !== 'string') return String(value)
  return /^[^'\\\p{Cc}]*$/u.test(value) ? `'${value}'` : JSON.stringify(value)
}

const textOf = (node: Node): string => (node.is === 'name' ? node.path.join('.') : '')
const isNone = (node: Node): boolean => node.is === 'literal' && node.value === null

function operandText(node: Node): string {
  switch (node.is) {
    case 'literal':
      return literal(node.value)
    case 'name': {
      const name = node.path[0] === 'input' && node.path.length > 1 ? textOf(node) : NAMES.get(textOf(node))
      if (name) return name
      throw unknownName('name', textOf(node), ['input.NAME', ...NAMES.keys(), 'action', 'service'])
    }
    case 'list':
      return `[${node.of.map(operandText).join(', ')}]`
    case 'len':
      return `size(${operandText(node.of[0])})`
    case 'negative':
      return `-(${operandText(node.of[0])})`
    case 'arithmetic': {
      const [left, right] = node.of.map(operandText)
      // CEL divides whole numbers to a whole number.
      return `(${node.operator === '/' ? `double(${left})` : left} ${node.operator} ${right})`
    }
    default:
      throw new InputError('a comparison cannot be part of another; join them with `and` or `or`')
  }
}

class Translator {
  readonly #subject: Subject
  readonly #types: Readonly<Record<string, string>>

  constructor(subject: Subject) {
    this.#subject = subject
    this.#types = argumentTypes(subject.inputs)
  }

  /** Python's truth of it. What comes back can stand beside `||` with no brackets. */
  test(node: Node): string {
    switch (node.is) {
      case 'or':
        return node.of.map(part => this.test(part)).join(' || ')
      case 'and':
        return node.of
          .map(part => this.test(part))
          .map(text => (text.includes('||') ? `(${text})` : text))
          .join(' && ')
      case 'not':
        return `!(${this.test(node.of[0])})`
      case 'comparison':
        return this.#comparison(node)
      case 'literal':
        return String(Boolean(node.value))
      default:
        return [...this.#guards(node), `!(dyn(${operandText(node)}) in [false, 0, '', null, []])`].join(' && ')
    }
  }

  /** What must hold before its value can be read. */
  #guards(node: Node): string[] {
    if (node.is === 'literal') return []
    if (node.is !== 'name') return [...new Set(node.of.flatMap(part => this.#guards(part)))]
    const [root, field] = node.path
    if (root !== 'input' || field === undefined) return []
    const all = node.path.slice(1).map((_, at) => `has(${node.path.slice(0, at + 2).join('.')})`)
    return isAlwaysGiven(field, this.#subject.inputs) ? all.slice(1) : all
  }

  #comparison(node: Comparison): string {
    const [left, right] = node.of
    const isNegative = node.operator === '!=' || node.operator === 'not in'
    const special = this.#ofAction(node) ?? this.#ofAmount(node)
    if (special) return special
    const plain = node.operator.endsWith('in')
      ? this.#membership(left, right)
      : node.operator.match(/^[=!]=$/) && node.of.some(isNone)
        ? undefined
        : `${operandText(left)} ${isNegative ? '==' : node.operator} ${operandText(right)}`
    if (plain === undefined) {
      const given = [...this.#guards(node), `dyn(${operandText(isNone(left) ? right : left)}) != null`].join(' && ')
      return isNegative ? given : `!(${given})`
    }
    const guarded = [...this.#guards(node), plain].join(' && ')
    return isNegative ? `!(${guarded})` : guarded
  }

  /** Python's `in` also looks for text in text. */
  #membership(item: Node, whole: Node): string {
    if (textOf(whole) === 'input' && item.is === 'literal' && /^\w+$/.test(String(item.value)))
      return `has(input.${item.value})`
    const [part, all] = [operandText(item), operandText(whole)]
    const isArgument = whole.is === 'name' && whole.path[0] === 'input'
    const type =
      whole.is === 'list' ? 'list' : !isArgument ? 'string' : whole.path.length === 2 && this.#types[whole.path[1]]
    if (type === 'list') return `${part} in ${all}`
    if (type === 'string') return `${all}.contains(${part})`
    return `(type(${all}) == string ? ${all}.contains(${part}) : ${part} in ${all})`
  }

  #ofAction({ operator, of: [left, right] }: Comparison): string | undefined {
    if (!['action', 'service'].includes(textOf(left))) return undefined
    const names = (right.is === 'list' ? right.of : [right]).map(item => (item.is === 'literal' ? item.value : null))
    if (!/^(==|!=|in|not in)$/.test(operator) || names.some(name => typeof name !== 'string'))
      throw new InputError(`${textOf(left)} can only be compared with names in quotes, by ==, != or in`)
    const among = `action in [${names.flatMap(name => this.#subject.actionsFor(name as string).map(literal)).join(', ')}]`
    return operator === '==' || operator === 'in' ? among : `!(${among})`
  }

  #ofAmount({ operator, of }: Comparison): string | undefined {
    const at = of.findIndex(side => textOf(side) === 'input.amount')
    const other = of[1 - at]
    if (at < 0 || other.is !== 'literal' || typeof other.value !== 'number' || !MIRRORED[operator]) return undefined
    const way = operator === '!=' ? '==' : at === 0 ? operator : MIRRORED[operator]
    const text = this.#subject.amount?.(way, other.value)
    return text && operator === '!=' ? `!(${text})` : text
  }
}

export function isAlwaysGiven(field: string, inputs: readonly z.ZodObject[]): boolean {
  const isRequired = ({ shape }: z.ZodObject): boolean =>
    Object.hasOwn(shape, field) && !z.safeParse(shape[field], undefined).success
  return inputs.length > 0 && inputs.every(isRequired)
}

export function conditionOf(python: string, subject: Subject): string {
  return new Translator(subject).test(parsePython(python))
}

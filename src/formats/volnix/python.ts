// Reads the part of Python's expressions that Volnix's conditions use.

import { InputError } from '../../sim/errors.ts'
import { quote } from '../problems.ts'
import { MAX_NESTING } from '../world-file/limits.ts'

export type Literal = string | number | boolean | null
export type Node =
  | { readonly is: 'literal'; readonly value: Literal }
  /** Such as `input.amount`. */
  | { readonly is: 'name'; readonly path: readonly string[] }
  | { readonly is: 'list' | 'and' | 'or' | 'not' | 'len' | 'negative'; readonly of: readonly Node[] }
  | { readonly is: 'comparison' | 'arithmetic'; readonly operator: string; readonly of: readonly [Node, Node] }

const TOKEN = /\s*(\d[\d_]*(?:\.\d+)?|[A-Za-z_]\w*|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[=!<>]=|\S)/g
const CONSTANTS = new Map<string, Literal>(
  Object.entries({ True: true, False: false, None: null, true: true, false: false, null: null }),
)
const KEYWORDS = ['and', 'or', 'not', 'in', 'is']
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', "'": "'", '"': '"', '\\': '\\' }
const MAX_TOKENS = 500

class Parser {
  readonly #tokens: string[]
  #at = 0
  #depth = 0

  constructor(text: string) {
    this.#tokens = Array.from(text.trim().matchAll(TOKEN), ([, token]) => token)
    if (this.#tokens.length > MAX_TOKENS) throw new InputError(`it has more than ${MAX_TOKENS} words and signs`)
  }

  whole(): Node {
    const node = this.#or()
    return this.#at < this.#tokens.length ? this.#refuse('an operator, such as and, or, == or in') : node
  }

  #or(): Node {
    return this.#joined('or', () => this.#joined('and', () => this.#not()))
  }

  #joined(is: 'and' | 'or', part: () => Node): Node {
    const of = [part()]
    while (this.#take(is)) of.push(part())
    return of.length > 1 ? { is, of } : of[0]
  }

  #not(): Node {
    return this.#take('not') ? { is: 'not', of: [this.#nested(() => this.#not())] } : this.#comparison()
  }

  /** `a < b < c` is `a < b and b < c`. */
  #comparison(): Node {
    const links: Node[] = []
    let left = this.#sum()
    for (let operator = this.#comparator(); operator; operator = this.#comparator()) {
      const right = this.#sum()
      links.push({ is: 'comparison', operator, of: [left, right] })
      left = right
    }
    return links.length > 1 ? { is: 'and', of: links } : (links[0] ?? left)
  }

  #comparator(): string | undefined {
    if (this.#take('is')) return this.#take('not') ? '!=' : '=='
    if (this.#take('not')) return `not ${this.#expect('in')}`
    return this.#take('==', '!=', '<', '<=', '>', '>=', 'in')
  }

  #sum(): Node {
    return this.#chain(['+', '-'], () => this.#chain(['*', '/', '%'], () => this.#atom()))
  }

  #chain(operators: readonly string[], part: () => Node): Node {
    let left = part()
    for (let operator = this.#take(...operators); operator; operator = this.#take(...operators))
      left = { is: 'arithmetic', operator, of: [left, part()] }
    return left
  }

  #atom(): Node {
    if (this.#take('-')) return { is: 'negative', of: [this.#nested(() => this.#atom())] }
    if (this.#take('[')) return { is: 'list', of: this.#items(']') }
    if (this.#take('(')) {
      const of = this.#items(')')
      return of.length === 1 && this.#tokens[this.#at - 2] !== ',' ? of[0] : { is: 'list', of }
    }
    const token = this.#tokens[this.#at] ?? ''
    if (!/^(\w|['"].)/.test(token) || KEYWORDS.includes(token)) this.#refuse('a name, a number or text in quotes')
    this.#at++
    if (/^\d/.test(token)) return { is: 'literal', value: Number(token.replaceAll('_', '')) }
    if (/^['"]/.test(token))
      return { is: 'literal', value: token.slice(1, -1).replace(/\\(.)/g, (whole, sign) => ESCAPES[sign] ?? whole) }
    if (CONSTANTS.has(token)) return { is: 'literal', value: CONSTANTS.get(token) as Literal }
    if (token !== 'len' || !this.#take('(')) return this.#name(token)
    const of = [this.#nested(() => this.#or())]
    this.#expect(')')
    return { is: 'len', of }
  }

  #name(first: string): Node {
    const path = [first]
    for (let opener = this.#take('.', '['); opener; opener = this.#take('.', '[')) {
      const form = opener === '.' ? /^([A-Za-z_]\w*)$/ : /^['"]([A-Za-z_]\w*)['"]$/
      path.push(form.exec(this.#tokens[this.#at] ?? '')?.[1] ?? this.#refuse('the name of a field'))
      this.#at++
      if (opener === '[') this.#expect(']')
    }
    if (this.#take('(')) throw new InputError(`it calls ${path.join('.')}(), and the only function is len()`)
    return { is: 'name', path }
  }

  #items(closer: string): Node[] {
    const items: Node[] = []
    while (!this.#take(closer)) {
      items.push(this.#nested(() => this.#or()))
      if (!this.#take(',') && this.#tokens[this.#at] !== closer) this.#refuse(`"," or "${closer}"`)
    }
    return items
  }

  #nested(read: () => Node): Node {
    if (++this.#depth > MAX_NESTING) throw new InputError(`it is nested more than ${MAX_NESTING} levels deep`)
    const node = read()
    this.#depth--
    return node
  }

  #take(...wanted: readonly string[]): string | undefined {
    return wanted.includes(this.#tokens[this.#at]) ? this.#tokens[this.#at++] : undefined
  }

  #expect(wanted: string): string {
    return this.#take(wanted) ?? this.#refuse(`"${wanted}"`)
  }

  #refuse(expected: string): never {
    throw new InputError(`found ${quote(this.#tokens[this.#at])}; expected ${expected}`)
  }
}

export function parsePython(text: string): Node {
  return new Parser(text).whole()
}

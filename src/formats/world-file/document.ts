// YAML or JSON text to plain data, with the line of every key.

import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isScalar,
  Lexer,
  LineCounter,
  type ParsedNode,
  Parser,
  type Scalar,
  type YAMLError,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml'
import { InputError } from '../../sim/errors.ts'
import { printable, quote } from '../problems.ts'
import { withoutByteOrderMark } from '../text.ts'
import { plural } from '../words.ts'
import { MAX_NESTING, MAX_WORLD_FILE_BYTES } from './limits.ts'

/** A value, and where it was written. */
export interface Spot {
  readonly value: unknown
  /** Of its key, if it has one. */
  readonly line: number
  /** How a scalar was written, such as `PLAIN` for with no quotes. */
  readonly style?: Scalar.Type
  readonly children?: ReadonlyMap<string, Spot>
  /** Levels below it. */
  readonly height: number
}

const IN_QUOTES = 'put the whole value in quotes'
const TOO_DEEP = `it is nested more than ${MAX_NESTING} levels deep`
const ADVICE: Readonly<Partial<Record<YAMLError['code'], string>>> = {
  TAB_AS_INDENT: 'found a tab; expected spaces for indentation',
  TAG_RESOLVE_FAILED: `YAML reads a leading "!" as a tag; ${IN_QUOTES}`,
  BLOCK_AS_IMPLICIT_KEY: `found a key inside a value; check the indentation, or if the value holds ": ", ${IN_QUOTES}`,
  NON_STRING_KEY: 'found a list or an object where a key belongs',
  UNEXPECTED_TOKEN: `the line cannot be read; check its indentation and brackets, or ${IN_QUOTES}`,
}
/** What pasting leaves in a line. The parser's own account of these is no help. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^\s*```/, 'found a Markdown fence; remove the lines that start with ```'],
  [/^\s*\/[/*]/, 'found a comment that starts with "/"; JSON has no comments, and those of YAML start with "#"'],
  [/^ *\u00A0|:\u00A0/, 'found a no-break space; expected an ordinary one'],
  [/^\s*[“”]|: *[“”]/, 'found a curly quote; expected a straight one'],
]

class Reader {
  readonly #lines = new LineCounter()
  readonly #json: boolean
  readonly #anchors = new Map<string, { readonly spot: Spot; readonly characters: number }>()
  /** What aliases have added to the text so far. */
  #repeated = 0

  constructor(json: boolean) {
    this.#json = json
  }

  read(text: string): Spot {
    const tokens = this.#tokens(text)
    const strange = text.search(/[\0\uFFFD]/)
    if (strange >= 0) this.#refuse(strange, 'found bytes that are not UTF-8 text; save the file as UTF-8')
    // The library's search for repeated keys takes quadratic time.
    const options = { schema: this.#json ? 'json' : 'core', stringKeys: true, uniqueKeys: false, merge: false }
    const [document, another] = new Composer(options).compose(tokens, true, text.length)
    if (another?.contents?.range[1] !== another?.contents?.range[0])
      this.#refuse(another.range[0], 'a second document begins here; expected one')
    this.#checkSyntax(document, text)
    return this.#spot(document.contents, 0, 0)
  }

  /** Stops at the limit, so that nothing recurses into a deeper file. */
  #tokens(text: string): CST.Token[] {
    const parser = new Parser(this.#lines.addNewLine)
    const tokens: CST.Token[] = []
    this.#lines.addNewLine(0)
    for (const lexeme of new Lexer().lex(text)) {
      tokens.push(...parser.next(lexeme))
      if (tokens.at(-1)?.type === 'error') break
      if (parser.stack.length > MAX_NESTING + 2) this.#refuse(parser.offset, TOO_DEEP)
    }
    return [...tokens, ...parser.end()]
  }

  #checkSyntax({ errors, warnings }: Document.Parsed, text: string): void {
    const tags = warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')
    const [first] = [...errors, ...tags].sort((a, b) => a.pos[0] - b.pos[0])
    if (!first) return
    const { code, message, pos } = first
    const at = Math.min(pos[0], text.trimEnd().length)
    const [line] = text.slice(text.slice(0, at).lastIndexOf('\n') + 1).split('\n', 1)
    const slip = SLIPS.find(([pattern]) => pattern.test(line))?.[1]
    if (slip) this.#refuse(at, slip)
    if (!this.#json) this.#refuse(at, ADVICE[code] ?? `expected valid YAML (${printable(message)})`)
    const reason = code === 'TAG_RESOLVE_FAILED' ? `found ${quote(text.slice(pos[0], pos[1]))}` : printable(message)
    this.#refuse(at, `expected valid JSON (${reason})`)
  }

  /** `offset` is that of the node's key, or of the node. */
  #spot(node: ParsedNode | null, offset: number, depth: number): Spot {
    const { line } = this.#lines.linePos(offset)
    if (node === null) return { value: null, line, height: 0 }
    const repeatedBefore = this.#repeated
    const spot = { ...this.#contents(node, depth), line }
    if (depth + spot.height > MAX_NESTING) this.#refuse(offset, TOO_DEEP)
    const characters = node.range[1] - node.range[0] + this.#repeated - repeatedBefore
    if (node.anchor) this.#anchors.set(node.anchor, { spot, characters })
    return spot
  }

  #contents(node: ParsedNode, depth: number): Omit<Spot, 'line'> {
    const [offset] = node.range
    if (isAlias(node)) return this.#repeat(node.source, offset)
    if (node.tag) this.#refuse(offset, ADVICE.TAG_RESOLVE_FAILED as string)
    if (isScalar(node)) {
      if (typeof node.value === 'number' && !Number.isFinite(node.value))
        this.#refuse(offset, `found ${quote(node.source)}; expected a finite number, or text in quotes`)
      return { value: node.value, style: node.type, height: 0 }
    }
    const children = isMap(node) ? this.#entries(node, depth + 1) : this.#items(node, depth + 1)
    const entries = Array.from(children, ([key, { value }]) => [key, value] as const)
    const value = isMap(node) ? Object.fromEntries(entries) : entries.map(([, item]) => item)
    const height = [...children.values()].reduce((most, child) => Math.max(most, child.height), 0) + 1
    return { value, children, height }
  }

  #repeat(name: string, offset: number): Spot {
    const anchor = this.#anchors.get(name)
    if (!anchor) this.#refuse(offset, `no anchor ${quote(name)} ends above this alias; if it is text, ${IN_QUOTES}`)
    this.#repeated += anchor.characters
    if (this.#repeated > MAX_WORLD_FILE_BYTES) this.#refuse(offset, 'aliases repeat more than 1 MiB of the file')
    return anchor.spot
  }

  #items({ items }: YAMLSeq.Parsed, depth: number): Map<string, Spot> {
    return new Map(items.map((item, index) => [String(index), this.#spot(item, item.range[0], depth)]))
  }

  #entries({ items }: YAMLMap.Parsed, depth: number): Map<string, Spot> {
    const own = new Map<string, Spot>()
    const merged = new Map<string, Spot>()
    for (const { key, value } of items) {
      const [offset] = key.range
      const [name, bare] = isScalar(key) ? [String(key.value), key.type === 'PLAIN'] : ['', false]
      if (this.#json && bare) this.#refuse(offset, `expected valid JSON (found ${quote(name)} with no quotes)`)
      if (name === '__proto__') this.#refuse(offset, 'no key may be __proto__')
      const earlier = own.get(name)
      if (earlier) this.#refuse(offset, `the key ${quote(name)} is given twice, first on line ${earlier.line}`)
      const spot = this.#spot(value, offset, depth)
      if (name === '<<' && bare) this.#merge(spot, merged, offset)
      else own.set(name, spot)
    }
    return new Map([...merged, ...own])
  }

  #merge(spot: Spot, merged: Map<string, Spot>, offset: number): void {
    for (const { value, children } of Array.isArray(spot.value) ? (spot.children?.values() ?? []) : [spot]) {
      if (!children || Array.isArray(value)) this.#refuse(offset, `<< was given ${quote(value)}; expected an object`)
      for (const [name, child] of children) if (!merged.has(name)) merged.set(name, child)
    }
  }

  #refuse(offset: number, problem: string): never {
    throw new InputError(`line ${this.#lines.linePos(offset).line}: ${problem}`)
  }
}

/** YAML 1.2, in which `no`, `08:30` and dates are text. JSON is a part of it, in which all text has quotes. */
export function readDocument(text: string, json: boolean, most = MAX_WORLD_FILE_BYTES): Spot {
  if (text.length > most)
    throw new InputError(`the file has ${plural(text.length, 'character')}; expected at most ${most / 2 ** 20} MiB`)
  return new Reader(json).read(withoutByteOrderMark(text).replace(/\r\n?/g, '\n'))
}

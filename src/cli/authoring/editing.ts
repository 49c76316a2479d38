// Changes to a YAML file that keep its comments and layout.

import { Document, isCollection, isSeq, type Node, visit, type YAMLSeq } from 'yaml'
import { printable } from '../../formats/problems.ts'

const WIDTH = 120
/** Leaves room for indentation. */
const COMMENT_WIDTH = 108

/** A list of names reads better on one line. */
function compact<Part extends Document | Node>(part: Part): Part {
  visit(part, {
    Seq(_, list): void {
      list.flow = (list.toJSON() as unknown[]).every(item => typeof item === 'string' && !/\s/.test(item))
    },
  })
  return part
}

export function documentFrom(data: unknown): Document {
  return compact(new Document(data))
}

export function textOf(document: Document): string {
  return document.toString({ lineWidth: WIDTH })
}

/** Wrapped, and with nothing in it that could end the comment. */
export function commentOf(...paragraphs: readonly string[]): string {
  const wrapped = (text: string): string[] => {
    const lines = ['']
    for (const word of text.trim().split(/\s+/).map(printable))
      if (lines[lines.length - 1].length + word.length < COMMENT_WIDTH || !lines.at(-1))
        lines[lines.length - 1] += ` ${word}`
      else lines.push(` ${word}`)
    return lines
  }
  return paragraphs
    .filter(text => text.trim() !== '')
    .flatMap(wrapped)
    .join('\n')
}

/** So that it can be changed in place: an alias becomes a copy, and brackets become lines. */
function opened(document: Document, path: readonly string[], empty: object): Node {
  if (path.length > 1) opened(document, path.slice(0, -1), {})
  if (!isCollection(document.getIn(path, true))) {
    const value = path.reduce((part, key) => part?.[key], document.toJS())
    document.setIn(path, document.createNode(value ?? empty))
  }
  return Object.assign(document.getIn(path, true) as Node, { flow: false })
}

export function setIn(document: Document, path: readonly string[], value: unknown): void {
  if (path.length > 1) opened(document, path.slice(0, -1), {})
  document.setIn(path, document.createNode(value))
}

export function listAt(document: Document, path: readonly string[]): YAMLSeq<Node> {
  const list = opened(document, path, [])
  if (isSeq<Node>(list)) return list
  throw new Error(`${path.join('.')} is not a list`)
}

/** The comment goes above the first. */
export function append(document: Document, path: readonly string[], items: readonly unknown[], comment: string): void {
  if (items.length === 0) return
  const nodes = items.map(item => compact(document.createNode(item) as Node))
  nodes[0].commentBefore = comment
  listAt(document, path).items.push(...nodes)
}

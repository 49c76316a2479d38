// A deliverable in words, for a terminal or a page. It imports only a type, so that a report can use it cheaply.

import type { Deliverable } from './deliverable.ts'

export interface Section {
  readonly heading: string
  /** Plain text, which a model may have written. */
  readonly items: readonly string[]
}

const AUTHORS: Readonly<Record<Deliverable['author'], string>> = {
  model: 'written by a model',
  scripted: 'scripted, with no model',
  outside: 'written by an outside agent',
}

function inWords(key: string): string {
  return key[0].toUpperCase() + key.slice(1).replaceAll('_', ' ')
}

function itemText(item: unknown): string {
  if (typeof item !== 'object' || item === null) return String(item)
  const [[, first], ...rest] = Object.entries(item)
  if (rest.length === 1) return `${first}: ${rest[0][1]}`
  return `${first} (${rest.map(([key, value]) => `${key}: ${value}`).join('; ')})`
}

/** Such as `Synthesis by ann at tick 12, written by a model`. */
export function bylineOf({ type, by, tick, author }: Deliverable): string {
  return `${inWords(type)} by ${by} at tick ${tick}, ${AUTHORS[author]}`
}

/** All of it but the title, without the parts that are empty. */
export function sectionsOf({ content: { title: _, ...parts } }: Deliverable): Section[] {
  return Object.entries(parts)
    .map(([key, part]) => ({ heading: inWords(key), items: [part ?? []].flat().map(itemText) }))
    .filter(({ items }) => items.length > 0)
}

// Ranks the pages that the caller may open, by BM25+, in which a word counts for something however long its page is.

import { derived, type WorldView } from 'tickworld'
import * as z from 'zod'
import { type Api, allOf, failure, holdsWords, type Operation, operation, type Term, termsOf } from '../kit/index.ts'
import { addressOf } from './address.ts'
import { snippetAt, wordsOf } from './text.ts'
import { barrierTo, type Page, Pages, seen } from './web.ts'

interface Tally {
  readonly length: number
  /** How much each word weighs, and where the text first has it. */
  readonly words: ReadonlyMap<string, { weight: number; offset?: number }>
}

const [SATURATION, LENGTH_PENALTY] = [1.2, 0.75]
const TITLE_WEIGHT = 3
const MOST_TERMS = 32

/** Records are replaced whole, so a page's tally is right for as long as the page is. */
const talliesOf = derived(() => new WeakMap<Page, Tally>())

function tally({ id, title, text }: Page): Tally {
  const words = new Map<string, { weight: number; offset?: number }>()
  let length = 0
  const add = (word: string, weight: number, offset?: number): void => {
    const entry = words.get(word) ?? { weight: 0, offset }
    entry.weight += weight
    length += weight
    words.set(word, entry)
  }
  for (const [word, offset] of wordsOf(text)) add(word, 1, offset)
  for (const [word] of wordsOf(title)) add(word, TITLE_WEIGHT)
  for (const [word] of wordsOf(id.slice('https://'.length))) add(word, 1)
  return { length, words }
}

function tallyOf(world: WorldView, page: Page): Tally {
  const tallies = talliesOf(world)
  if (!tallies.has(page)) tallies.set(page, tally(page))
  return tallies.get(page) as Tally
}

function wordsIn({ key = '', value }: Term): string[] {
  return Array.from(wordsOf(`${key} ${value}`), ([word]) => word)
}

/** A site, a phrase or an exclusion must hold. Other words only rank. */
function isFilter({ key, value, negated }: Term): boolean {
  return key === 'site' || negated || /\s/.test(value)
}

function testOf(world: WorldView, term: Term): (page: Page) => boolean {
  if (term.key === 'site') {
    const { host } = addressOf(term.value)
    return ({ site }) => site === host || site.endsWith(`.${host}`)
  }
  const [words, holds] = [wordsIn(term), holdsWords(term.value)]
  return page =>
    words.every(word => tallyOf(world, page).words.has(word)) &&
    (words.length < 2 || holds(page.title) || holds(page.text))
}

/** The best first, each with where its text has the rarest of the words. Equals are in the order of their making. */
function ranked({ world }: Api, pages: readonly Page[], wanted: readonly string[]): { page: Page; offset: number }[] {
  const tallies = pages.map(page => tallyOf(world, page))
  const usual = tallies.reduce((sum, { length }) => sum + length, 0) / pages.length
  const rarities = wanted.map(word => {
    const having = tallies.filter(({ words }) => words.has(word)).length
    return { word, rarity: world.math.log(1 + (pages.length - having + 0.5) / (having + 0.5)) }
  })
  rarities.sort((a, b) => b.rarity - a.rarity)
  const scored = tallies.map(({ length, words }, at) => {
    const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / usual)
    let score = 0
    let offset: number | undefined
    for (const { word, rarity } of rarities) {
      const found = words.get(word)
      if (found) score += rarity * (1 + (found.weight * (SATURATION + 1)) / (found.weight + damping))
      offset ??= found?.offset
    }
    return { page: pages[at], score, offset: offset ?? 0 }
  })
  return scored.filter(({ score }) => score > 0 || wanted.length === 0).sort((a, b) => b.score - a.score)
}

export const search: Operation = operation({
  description: "Search this world's web. Gives the best pages first, each with its address and a snippet.",
  input: z.object({
    query: z.string().trim().min(1).max(500).describe('Words, and also "a phrase", -unwanted or site:HOST'),
    limit: z.int().min(1).max(50).optional().describe('10 by default'),
    offset: z.int().min(0).optional().describe("An earlier page's next_offset"),
  }),
  http: 'GET /browser/search',
  sifts: { query: Pages.fields('url', 'title', 'text') },
  handler(api, { query, limit = 10, offset = 0 }) {
    const { world } = api
    const terms = termsOf(query)
    if (terms.length > MOST_TERMS)
      throw failure('invalid', `a query has ${MOST_TERMS} terms at most`, { param: 'query' })
    const passes = allOf<Page>(
      terms.filter(isFilter),
      term => testOf(world, term),
      ({ key }) => key === 'site',
    )
    const wanted = new Set(terms.flatMap(term => (term.negated || term.key === 'site' ? [] : wordsIn(term))))
    const open = Pages.list(world).filter(
      page => page.searchable && page.redirect === null && api.sees(Pages, page) && !barrierTo(api, page),
    )
    const isEmpty = wanted.size === 0 && !terms.some(isFilter)
    const found = isEmpty ? [] : ranked(api, open, [...wanted]).filter(({ page }) => passes(page))
    const results = found.slice(offset, offset + limit).map(match => {
      const { url, title, text, updated_at } = seen(api, match.page)
      return { url, title, snippet: snippetAt(text, Math.min(match.offset, text.length)), updated_at }
    })
    return { results, total: found.length, next_offset: offset + limit < found.length ? offset + limit : null }
  },
})

// The grammar that search boxes share: words, "phrases", key:value, key<value, and a "-" that negates.

export interface Term {
  readonly negated: boolean
  /** Both are in lower case. A word or a phrase has no key. */
  readonly key?: string
  readonly value: string
  readonly operator: ':' | '<' | '<=' | '>' | '>='
}

const TERM = /(-?)(?:([a-z_]{1,40})(<=|>=|[<>]|:(?!\/\/)))?(?:"([^"]*)"?|(\S+))/g

export function termsOf(query: string): Term[] {
  return Array.from(query.toLowerCase().matchAll(TERM), ([, minus, key, operator = ':', phrase, word]) => ({
    negated: minus !== '',
    key,
    operator: operator as Term['operator'],
    value: phrase ?? word,
  }))
}

const [SHORTEST_KEPT, MOST_KEPT] = [200, 16]

/** Each term of a query asks of the same few texts in turn, so the latest long ones are not converted again. */
const latest: (readonly [text: string, words: string])[] = []

/** Its words in lower case, with one space before and after each. */
function spaced(text: string): string {
  const isLong = text.length >= SHORTEST_KEPT
  const known = isLong && latest.find(([other]) => other === text)
  if (known) return known[1]
  const words = ` ${text.toLowerCase()} `.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
  if (isLong && latest.unshift([text, words]) > MOST_KEPT) latest.pop()
  return words
}

/** What has no letter or digit, such as an emoji, is sought as it is. */
function holding(words: string, ending: '' | ' '): (text: string) => boolean {
  if (!/[\p{L}\p{N}]/u.test(words)) return text => text.includes(words.trim())
  const run = spaced(words).slice(0, -1) + ending
  return text => spaced(text).includes(run)
}

/**
 * Whether a text has these words in a row, whatever their case and punctuation. The last need only start a word, and
 * punctuation alone, such as `*`, asks for nothing.
 */
export function holdsWords(words: string): (text: string) => boolean {
  return /^[\p{P}\s]*$/u.test(words) ? () => true : holding(words, '')
}

/** As `holdsWords`, but the last must be a whole word too, and punctuation alone must be there. */
export function holdsWholeWords(words: string): (text: string) => boolean {
  return holding(words, ' ')
}

/** A row must pass every term, but for `alternative` ones with the same key, of which one is enough. */
export function allOf<Row>(
  terms: readonly Term[],
  testOf: (term: Term) => (row: Row) => boolean,
  alternative: (term: Term) => boolean = () => false,
): (row: Row) => boolean {
  const clauses = new Map<unknown, ((row: Row) => boolean)[]>()
  for (const term of terms) {
    const test = testOf(term)
    const clause = !term.negated && alternative(term) ? term.key : term
    clauses.set(clause, [...(clauses.get(clause) ?? []), row => test(row) !== term.negated])
  }
  const all = [...clauses.values()]
  return row => all.every(tests => tests.some(test => test(row)))
}

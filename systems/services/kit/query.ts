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

function spaced(text: string): string {
  return ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim()}`
}

/** Whether a text has these words in a row, whatever their case and punctuation. The last need only start a word. */
export function holdsWords(words: string): (text: string) => boolean {
  const wanted = spaced(words)
  return text => spaced(text).includes(wanted)
}

/** As `holdsWords`, but the last must be a whole word too. */
export function holdsWholeWords(words: string): (text: string) => boolean {
  const wanted = `${spaced(words)} `
  return text => `${spaced(text)} `.includes(wanted)
}

/** A row must pass every term, but for `alternative` ones with the same key, of which one is enough. */
export function allOf<Row>(
  terms: readonly Term[],
  testOf: (term: Term) => (row: Row) => boolean,
  alternative: (term: Term) => boolean,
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

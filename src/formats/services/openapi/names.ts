// Names as documents spell them, made comparable, or fit for a profile.

import { snake } from '../../../../systems/services/profiles/words.ts'

/** `per_page`, `perPage` and `Per-Page` are all `perpage`. */
export function bare(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
}

/** The first of `names` that is spelt as one of `wanted`, which are bare and in order of preference. */
export function among(names: Iterable<string>, wanted: readonly string[]): string | undefined {
  const byBare = new Map([...names].reverse().map(name => [bare(name), name]))
  return byBare.get(wanted.find(name => byBare.has(name)) ?? ' ')
}

export function singularOf(noun: string): string {
  if (noun.endsWith('people')) return `${noun.slice(0, -6)}person`
  if (/(ss|us|sis|series|species|news|alias)$/.test(noun)) return noun
  if (/(ss|x|ch|sh|status|alias|bus)es$/.test(noun) && !noun.endsWith('caches')) return noun.slice(0, -2)
  return /(movie|cookie)s$/.test(noun) ? noun.slice(0, -1) : noun.replace(/ies$/, 'y').replace(/(?<=.)s$/, '')
}

/** In snake case, starting with a letter, and no longer than `most`. */
export function wordFor(text: string, most: number, otherwise: string): string {
  const word = snake(text.slice(0, 200).normalize('NFKD').replace(/\p{M}/gu, '')).replace(/^[\d_]+/, '')
  return (word.length > most ? word.slice(0, most + 1).replace(/_[^_]*$|.$/, '') : word) || otherwise
}

/** `name`, or else it with a number, which is then taken. */
export function claim(taken: Set<string>, name: string, most: number): string {
  let free = name
  for (let number = 2; taken.has(free); number++) free = `${name.slice(0, most - String(number).length)}${number}`
  taken.add(free)
  return free
}

export function pascal(noun: string): string {
  return noun.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase())
}

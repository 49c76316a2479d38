// A page's text is only ever cut and compared. Nothing in it is markup, a pattern or a reference.

const PART = 4000
const SHORTEST_PART = 3000
const AROUND = 100

/** Moves an offset off the middle of a surrogate pair. */
function whole(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset
}

/** Where each part starts. One ends at a line, or else at a word, if there is one near its end. */
export function partStarts(text: string): number[] {
  const starts = [0]
  for (let start = 0; text.length - start > PART; starts.push(start)) {
    const tail = text.slice(start + SHORTEST_PART, start + PART)
    const gap = tail.lastIndexOf(tail.includes('\n') ? '\n' : ' ')
    start = gap < 0 ? whole(text, start + PART) : start + SHORTEST_PART + gap + 1
  }
  return starts
}

/** In lower case, with every offset kept. Only a dotted I would grow, and only a sigma depends on its place. */
export function folded(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ')
}

export function snippetAt(text: string, offset: number, length = 0): string {
  const [from, to] = [Math.max(0, offset - AROUND), Math.max(2 * AROUND, offset + length + AROUND)]
  const words = text.slice(whole(text, from), whole(text, to)).replace(/\s+/g, ' ').trim()
  return `${from > 0 ? '…' : ''}${words}${to < text.length ? '…' : ''}`
}

/** Each with its offset. A plural is the same word as its singular. */
export function* wordsOf(text: string): Generator<[word: string, offset: number]> {
  for (const { 0: word, index } of folded(text).matchAll(/[\p{L}\p{M}\p{N}]+/gu))
    yield [word.length > 3 ? word.replace(/ies$/, 'y').replace(/(?<!s)s$/, '') : word, index]
}

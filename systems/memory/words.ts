/** With marks, which are the vowels of Hindi and Thai. */
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu
const COMMON = new Set(
  (
    'a about am an and are as at be been but by do for from had has have he her him his how i if in is it its ' +
    'me my no not of on or s said she so t that the their them there they this to was we were what who will with you your'
  ).split(' '),
)

/** Enough for English plurals and tenses to meet. Other languages' words are matched whole, or nearly. */
function stem(word: string): string {
  return word.length > 4 ? word.replace(/(?:ies|ied|ing|ed|es|[esy])$/, '') : word.replace(/(?<=...)[es]$/, '')
}

/** The distinct words of a text that carry meaning, as stems. */
export function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(WORD) ?? []
  return [...new Set(words.filter(word => !COMMON.has(word)).map(stem))]
}

/** Every word, with one space on each side, so that `includes` finds only whole words. */
export function spaced(text: string): string {
  return ` ${text.match(WORD)?.join(' ') ?? ''} `
}

// What X finds in a tweet's text, and how long it takes it to be.

export const LONGEST = 280
const LINK_LENGTH = 23

const LINK = /https?:\/\/\S*[^\s.,;:!?)'"]/giu
const EMOJI =
  /\p{RI}{2}|[#*\d]\ufe0f?\u20e3|\p{Extended_Pictographic}(?:[\ufe0f\p{Emoji_Modifier}\u{e0020}-\u{e007f}]|\u200d\p{Extended_Pictographic})*/gu
const TAGGED = /(?<![\p{L}\p{N}_@#$&])(?:#([\p{L}\p{M}\p{N}_]+)|@(\w+)|\$([a-z]{1,6})(?![\p{L}\p{N}]))/giu
/** The code points that count as one, from and to. All others count as two. */
const LIGHT = [
  [0, 4351],
  [8192, 8205],
  [8208, 8223],
  [8242, 8247],
]

/** A link counts as 23, and an emoji as 2 however many code points it has. */
export function weightOf(text: string): number {
  const plain = text
    .normalize('NFC')
    .replace(LINK, '.'.repeat(LINK_LENGTH))
    .replace(EMOJI, emoji => (emoji === '©' || emoji === '®' ? '.' : '..'))
  let weight = 0
  for (const character of plain) {
    const point = character.codePointAt(0) as number
    weight += LIGHT.some(([from, to]) => point >= from && point <= to) ? 1 : 2
  }
  return weight
}

/** In code points, with `end` left out. */
interface Span {
  readonly start: number
  readonly end: number
}

export interface Entities {
  hashtags?: (Span & { readonly tag: string })[]
  cashtags?: (Span & { readonly tag: string })[]
  mentions?: (Span & { readonly username: string; readonly id: string })[]
  urls?: (Span & { readonly url: string; readonly expanded_url: string; readonly display_url: string })[]
}

/** A name for which `idOf` knows no user is no mention. */
export function entitiesOf(text: string, idOf: (username: string) => string | undefined): Entities | undefined {
  const spanOf = ({ index, 0: found }: RegExpExecArray): Span => {
    const start = [...text.slice(0, index)].length
    return { start, end: start + [...found].length }
  }
  const all: Required<Entities> = { hashtags: [], cashtags: [], mentions: [], urls: [] }
  for (const match of text.matchAll(LINK))
    all.urls.push({ ...spanOf(match), url: match[0], expanded_url: match[0], display_url: match[0].split('//')[1] })
  for (const match of text.replace(LINK, link => ' '.repeat(link.length)).matchAll(TAGGED)) {
    const [, hashtag, username, cashtag] = match
    const id = username && idOf(username)
    if (id) all.mentions.push({ ...spanOf(match), username, id })
    else if (cashtag) all.cashtags.push({ ...spanOf(match), tag: cashtag })
    else if (hashtag && /\D/.test(hashtag)) all.hashtags.push({ ...spanOf(match), tag: hashtag })
  }
  const found = Object.entries(all).filter(([, { length }]) => length > 0)
  return found.length > 0 ? Object.fromEntries(found) : undefined
}

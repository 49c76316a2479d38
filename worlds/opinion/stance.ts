// Reads where a text stands on the question, by counting words.

const FOR = 'support back yes welcome love good great better best safe safer clean cleaner healthy thriving benefit'
const AGAINST = 'oppose reject hate bad worse worst unsafe unfair harm harms costly ruin ruins disaster chaos mistake'
const NEGATIONS = ['not', 'no', 'never', 'cannot', 'nobody', 'hardly']
/** A negation turns round the first word that counts among so many after it. */
const NEGATION_REACH = 3

const SIGNS = new Map<string, number>([
  ...`${FOR} #carfree`.split(' ').map(word => [word, 1] as const),
  ...`${AGAINST} #keepcars`.split(' ').map(word => [word, -1] as const),
])

export const RULE = `Words for it: ${FOR} #carfree. Words against: ${AGAINST} #keepcars.`

/** Between -1 for against and 1 for in favour. Undefined if the text takes no side. */
export function stanceOf(text: string): number | undefined {
  const plain = text
    .toLowerCase()
    .replace(/https?:\/\/\S+|@\w+/g, ' ')
    .replace(/n['’]t\b/g, ' not')
  let [sum, count] = [0, 0]
  for (const clause of plain.split(/[.,;:!?\n]/)) {
    let negated = 0
    for (const word of clause.match(/#?[\p{L}\p{N}]+/gu) ?? []) {
      const sign = SIGNS.get(word)
      if (sign === undefined) {
        negated = NEGATIONS.includes(word) ? NEGATION_REACH : negated - 1
        continue
      }
      sum += negated > 0 ? -sign : sign
      count++
      negated = 0
    }
  }
  return count === 0 ? undefined : sum / (count + 1)
}

// The decoder allocates an array at the length that it claims, at any depth, so a few bytes could claim gigabytes.

/** The encoder writes no deeper. */
const MAX_NESTING = 100

/** For each first byte from 0xc0: the bytes that hold a length, and the bytes that follow beyond that length. */
// biome-ignore format: a row for each eight
const LAYOUTS: readonly (readonly [lengthBytes: number, fixed: number])[] = [
  [0, 0], [0, 0], [0, 0], [0, 0], [1, 0], [2, 0], [4, 0], [1, 1],
  [2, 1], [4, 1], [0, 4], [0, 8], [0, 1], [0, 2], [0, 4], [0, 8],
  [0, 1], [0, 2], [0, 4], [0, 8], [0, 2], [0, 3], [0, 5], [0, 9],
  [0, 17], [1, 0], [2, 0], [4, 0], [2, 0], [4, 0], [2, 0], [4, 0],
]

function nestedTooDeeply(nesting: number): Error {
  return new Error(`it is nested more than ${nesting} levels deep`)
}

/** Walks MessagePack before it is decoded, and passes only that which holds all that it claims. */
export function checkStructure(bytes: Uint8Array, nesting = MAX_NESTING, tooDeep = nestedTooDeeply): void {
  // The values that each open array or map is still owed.
  const owed = [1]
  let at = 0
  while (owed.length > 0) {
    if (!(at < bytes.length)) throw new Error('it ends too soon')
    const first = bytes[at++]
    let children = -1
    if (first >= 0x80 && first < 0xa0) children = (first & 15) * (first < 0x90 ? 2 : 1)
    else if (first >= 0xa0 && first < 0xc0) at += first & 31
    else if (first >= 0xc0 && first < 0xe0) {
      const [lengthBytes, fixed] = LAYOUTS[first - 0xc0]
      if (at + lengthBytes > bytes.length) throw new Error('it ends too soon')
      let length = 0
      for (const end = at + lengthBytes; at < end; at++) length = length * 256 + bytes[at]
      if (first >= 0xdc) children = length * (first >= 0xde ? 2 : 1)
      else at += length + fixed
    }
    owed[owed.length - 1]--
    if (children >= 0 && owed.push(children) > nesting + 1) throw tooDeep(nesting)
    while (owed[owed.length - 1] === 0) owed.pop()
  }
}

// SHA-1 (FIPS 180-4), by which git names its objects.

function rotated(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits))
}

function mixed(round: number, b: number, c: number, d: number): number {
  if (round < 20) return ((b & c) | (~b & d)) + 0x5a827999
  if (round < 40) return (b ^ c ^ d) + 0x6ed9eba1
  if (round < 60) return ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc
  return (b ^ c ^ d) + 0xca62c1d6
}

/** Of the text's UTF-8, as 40 hexadecimal digits. */
export function sha1(text: string): string {
  const bytes = new TextEncoder().encode(text)
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64)
  padded.set(bytes)
  padded[bytes.length] = 0x80
  const view = new DataView(padded.buffer)
  view.setBigUint64(padded.length - 8, BigInt(bytes.length * 8))
  const state = Int32Array.of(0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0)
  const words = new Int32Array(80)
  for (let block = 0; block < padded.length; block += 64) {
    let [a, b, c, d, e] = state
    for (let round = 0; round < 80; round++) {
      words[round] =
        round < 16
          ? view.getInt32(block + round * 4)
          : rotated(words[round - 3] ^ words[round - 8] ^ words[round - 14] ^ words[round - 16], 1)
      const next = (rotated(a, 5) + mixed(round, b, c, d) + e + words[round]) | 0
      e = d
      d = c
      c = rotated(b, 30)
      b = a
      a = next
    }
    for (const [at, word] of [a, b, c, d, e].entries()) state[at] += word
  }
  return Array.from(state, word => (word >>> 0).toString(16).padStart(8, '0')).join('')
}

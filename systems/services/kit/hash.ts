/** MurmurHash3's finaliser. No two 32-bit numbers give the same result. */
export function scramble(number: number): number {
  let bits = Math.imul(number ^ (number >>> 16), 0x85ebca6b)
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
  return (bits ^ (bits >>> 16)) >>> 0
}

/** 32 bits that depend on all of `text`. It is no defence against someone who seeks a collision. */
export function hashOf(text: string, salt = 0): number {
  let hash = scramble(salt ^ text.length)
  for (let at = 0; at < text.length; at++) hash = scramble(hash + 0x9e3779b9 + text.charCodeAt(at))
  return hash
}

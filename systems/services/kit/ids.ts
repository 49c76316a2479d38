// Public ids in each vendor's style. They follow from a record's serial number alone, so they never repeat.

import { hashOf, scramble } from './hash.ts'

export const DIGITS = '0123456789'
export const HEX = `${DIGITS}abcdef`
export const LOWER = `${DIGITS}abcdefghijklmnopqrstuvwxyz`
export const UPPER = LOWER.toUpperCase()
const MIXED = LOWER + UPPER.slice(DIGITS.length)
const TWO_TO_32 = 4_294_967_296

/** `prefix`, then `length` characters that look random. The first of them spell 32 bits, which make it unique. */
export function codedIds(prefix: string, length: number, alphabet = MIXED, salt = prefix): (serial: number) => string {
  const key = hashOf(salt)
  return serial => {
    const unique = scramble(serial ^ key)
    const parts = [prefix]
    let [rest, span] = [unique, 1]
    for (let place = 0; place < length; place++, span *= alphabet.length) {
      if (span >= TWO_TO_32) rest = scramble(unique + Math.imul(place, key | 1))
      parts.push(alphabet[rest % alphabet.length])
      rest = Math.floor(rest / alphabet.length)
    }
    // Text that is built up with + is held in pieces, which an index is slow to compare.
    return parts.join('')
  }
}

/** In the form of version 4. Kinds with different salts have different ids. */
export function uuids(salt: string): (serial: number) => string {
  const digits = codedIds('', 30, HEX, salt)
  return serial => digits(serial).replace(/^(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-8$4-')
}

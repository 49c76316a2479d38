// Lists of addresses, as the To, Cc and Bcc headers hold them.

import { failure } from '../kit/index.ts'

interface Address {
  readonly name: string
  readonly email: string
}

const ITEM = /(?:"(?:[^"\\]|\\.)*"|[^,;])+/g
const EMAIL = /^[^\s@<>",;()]+@[^\s@<>",;()]+$/

/** A line break would start a header of its own. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ').trim()
}

function addressOf(item: string): Address {
  const open = item.endsWith('>') ? item.lastIndexOf('<') : -1
  const email = open < 0 ? item : item.slice(open + 1, -1).trim()
  const name = item.slice(0, Math.max(0, open)).trim()
  return { name: /^".*"$/.test(name) ? name.slice(1, -1).replace(/\\(.)/g, '$1') : name, email }
}

export function addressesIn(list: string): Address[] {
  const items = (list.match(ITEM) ?? []).map(item => item.trim())
  return items.filter(item => item !== '').map(addressOf)
}

/** For a list that a caller wrote. */
export function checkedAddresses(list: string, header: string): Address[] {
  const addresses = addressesIn(list)
  const bad = addresses.find(({ email }) => !EMAIL.test(email))
  if (bad) throw failure('invalid', `Invalid ${header} header: ${JSON.stringify(bad.email)} is not an address`)
  return addresses
}

export function written(...addresses: readonly Address[]): string {
  const one = ({ name, email }: Address): string => {
    const shown = /[<>()@,;:"\\[\]]/.test(name) ? `"${name.replace(/["\\]/g, '\\$&')}"` : name
    return oneLine(name === '' ? email : `${shown} <${email}>`)
  }
  return addresses.map(one).join(', ')
}

// Reads times, dates and names out of the personas' sentences.

import { lastName } from '../look/place-names.ts'

const MONTHS = 'january february march april may june july august september october november december'.split(' ')
const DATE = new RegExp(String.raw`\b(${MONTHS.join('|')}) (\d\d?)(?:st|nd|rd|th)?\b(?:,? (\d{4}))?`, 'i')
const TIME = /(?<![\d:])(1[0-2]|0?[1-9])(?::([0-5]\d))? ?([ap])\.?m\b/gi

const twoDigits = (value: number | string): string => String(value).padStart(2, '0')

/** The times such as `5pm` in a text, as `17:00`. */
export function timesIn(text: string): string[] {
  return Array.from(
    text.matchAll(TIME),
    ([, hour, minute = '00', half]) => `${twoDigits((Number(hour) % 12) + (/p/i.test(half) ? 12 : 0))}:${minute}`,
  )
}

/** The first real date such as `February 14th, 2023` in a text, as `2023-02-14`. */
export function dateIn(text: string, usualYear?: string): string | undefined {
  const [, month, day, year = usualYear] = DATE.exec(text) ?? []
  if (month === undefined || year === undefined) return undefined
  const date = `${year}-${twoDigits(MONTHS.indexOf(month.toLowerCase()) + 1)}-${twoDigits(day)}`
  return new Date(date).getUTCDate() === Number(day) ? date : undefined
}

/** Words as they are compared. The personas write "the Willow Market" for The Willows Market. */
export function wording(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  return ` ${words.flatMap(word => (word === 'the' ? [] : word.replace(/(?<=..)s$/, ''))).join(' ')} `
}

/** The place that a text names first. */
export function firstNamed(text: string, addresses: readonly string[]): string | undefined {
  const words = wording(text)
  const found = addresses.map(address => ({ address, at: words.indexOf(wording(lastName(address))) }))
  return found.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at)[0]?.address
}

/** A name as all the files must agree on it, whichever spaces and apostrophes an editor gave one of them. */
export function tidied(name: string): string {
  return name.replace(/\s+/g, ' ').replace(/[‘’]/g, "'").trim()
}

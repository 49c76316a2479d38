// Reads the hours out of a routine that is written for people and models, such as "Wakes at 6:30, works 8am to 4pm".

import { DAY, ofDay } from './clock.ts'

/** In minutes after midnight. */
interface Habits {
  readonly wakes: number
  readonly sleeps: number
  readonly dines: number
  readonly works?: { readonly from: number; readonly to: number }
}

const TIME = String.raw`(?<![\d:.])(midnight|noon|\d{1,2}(?:[:.h]\d\d)?(?!\d| ?hours)(?: ?[ap]\.?m)?)`
/** Between a verb and its time. It does not run on into another habit, as in "wakes early and works 9-5". */
const GAP = String.raw`(?:(?!\b(?:and|then) (?:work|stud|teach|sleep|wake|gets? up|rise|dine|goes to bed))[^.;,\d]){0,30}?`
const RANGE = `(?:from )?${TIME}(?: ?[-–—] ?| (?:to|until|till) )${TIME}`
const WAKES = new RegExp(
  String.raw`\b(?:a?wake|waking|gets? up|rises?|up (?:at|by)|sleeps? (?:in )?(?:until|till))${GAP}${TIME}`,
)
const SLEEPS = new RegExp(String.raw`\b(?:bed|a?sleep(?!s? (?:in )?(?:until|till))|turns? in)${GAP}${TIME}`)
const DINES = new RegExp(String.raw`\b(?:dinner|dines?|supper)${GAP}${TIME}`)
const AWAKE = new RegExp(String.raw`(?:^|\b(?:awake|active|(?<!(?:gets?|wakes?|opens?|sets?) )up):? )${RANGE}`)
const ASLEEP = new RegExp(String.raw`\b(?:a?sleeps?|in bed):? ${RANGE}`)
const UNTIL = String.raw`(?: ?[-–—] ?|[^;\d]{0,120}?\b(?:to|until|till|closes \w+ at) )`
const WORKS = new RegExp(
  String.raw`\b(?:work|shift|class|stud|teach|open|goes to the)[^.;\d]{0,60}?${TIME}${UNTIL}${TIME}`,
)

const HOUR = 60
const USUAL = { wakes: 7 * HOUR, hoursAwake: 16, hoursAfterDinner: 4 }
/** A range of another length, such as "9-5" or "sleeps 10-11", is no waking day. */
const HOURS_AWAKE = { least: 12, most: 20 }

const NUMBERS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ')
const MINUTES: Readonly<Record<string, number>> = { fifteen: 15, thirty: 30, 'forty-five': 45, 'forty five': 45 }
/** A number word is an hour only between such words as these, and so not in "goes to one of the inns". */
const SPELT = new RegExp(
  String.raw`(?<=\b(?:at|around|about|by|from|to|until|till|past|works?|sleeps?|awake|up) |[-–—] ?)(${NUMBERS.join('|')})(?:[ -](${Object.keys(MINUTES).join('|')}))?` +
    String.raw`(?= ?(?:$|[.,;:)\n–—]|-(?:${NUMBERS.join('|')})\b|- |[ap]\.?m\b)| (?:o.clock|and|then|but|to|until|till|in|at|on|for|with|every|each|most|sharp|daily)\b)`,
  'g',
)

/** In small letters, and with its times in digits. */
function plainly(routine: string): string {
  return routine
    .trim()
    .toLowerCase()
    .replace(/[^\S\n]+/g, ' ')
    .replaceAll('-to-', ' to ')
    .replace(SPELT, (_, hour, minutes) => `${NUMBERS.indexOf(hour) + 1}${minutes ? `:${MINUTES[minutes]}` : ''}`)
    .replace(/\b(half|(?:a )?quarter) past (\d\d?)\b/g, (_, part, hour) => `${hour}:${part === 'half' ? 30 : 15}`)
    .replace(/\b(?:a )?quarter to (\d\d?)\b/g, (_, hour) => `${hour - 1 || 12}:45`)
    .replace(/(?<=\d) o.clock/g, '')
    .replace(/(?<=\d) in the (morning|afternoon|evening)/g, (_, part) => (part === 'morning' ? 'am' : 'pm'))
}

/** An hour with no am, pm or leading zero is read as the one nearer to `likely`. */
function minutesFrom(text: string | undefined, likely: number): number | undefined {
  if (text === undefined) return undefined
  if (text === 'midnight' || text === 'noon') return text === 'noon' ? 12 * HOUR : 0
  const [, digits, minute = '0', half] = /^(\d+)(?:\D(\d\d))? ?([ap])?/.exec(text) as string[]
  const hour = Number(digits)
  if (hour > 24 || Number(minute) > 59) return undefined
  if (hour > 12 || (digits[0] === '0' && !half)) return ofDay(hour * HOUR + Number(minute))
  const morning = (hour % 12) * HOUR + Number(minute)
  const away = ofDay(morning - likely)
  const late = half ? half === 'p' : away > DAY / 4 && away < (3 * DAY) / 4
  return late ? morning + DAY / 2 : morning
}

function wakingDay(begins: string | undefined, ends: string | undefined): Partial<Habits> | undefined {
  const [wakes, sleeps] = [minutesFrom(begins, USUAL.wakes), minutesFrom(ends, 23 * HOUR)]
  if (wakes === undefined || sleeps === undefined) return undefined
  const hours = ofDay(sleeps - wakes) / HOUR
  return hours >= HOURS_AWAKE.least && hours < HOURS_AWAKE.most ? { wakes, sleeps } : undefined
}

/** Only what the routine says. */
function statedIn(routine: string): Partial<Habits> {
  const text = plainly(routine)
  const [[, up, down], [, abed, risen]] = [AWAKE.exec(text) ?? [], ASLEEP.exec(text) ?? []]
  const day = wakingDay(up, down) ?? wakingDay(risen, abed)
  const [, begins, ends] = WORKS.exec(text) ?? []
  const from = minutesFrom(begins, 11 * HOUR)
  const to = from === undefined ? undefined : minutesFrom(ends, from + 6 * HOUR)
  return {
    wakes: minutesFrom(WAKES.exec(text)?.[1], USUAL.wakes) ?? day?.wakes,
    sleeps: minutesFrom(SLEEPS.exec(text)?.[1], 23 * HOUR) ?? day?.sleeps,
    dines: minutesFrom(DINES.exec(text)?.[1], 18 * HOUR),
    works: from === undefined || to === undefined ? undefined : { from, to },
  }
}

export function givesHours(routine: string): boolean {
  return Object.values(statedIn(routine)).some(hours => hours !== undefined)
}

/** What the routine leaves out follows from what it says, or from a day of 07:00 to 23:00. */
export function habitsOf(routine: string): Habits {
  const stated = statedIn(routine)
  const { sleeps: bed, works } = stated
  const awake = USUAL.hoursAwake * HOUR
  const wakes = stated.wakes ?? (bed === undefined ? USUAL.wakes : ofDay(bed - awake))
  const sleeps = bed === undefined || bed === wakes ? ofDay(wakes + awake) : bed
  return { wakes, sleeps, dines: stated.dines ?? ofDay(sleeps - USUAL.hoursAfterDinner * HOUR), works }
}

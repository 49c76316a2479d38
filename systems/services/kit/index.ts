// All that a pack is written with.

export type { Api } from './api.ts'
export { fromCursor, toCursor } from './cursors.ts'
export { datePart, hasOffset, hasTime, isoDate, MomentText, timeOfDay } from './dates.ts'
export { bytesOfBase64, fromBase64, toBase64, toBase64Url } from './encoding.ts'
export { type Failure, type FailureKind, failure } from './errors.ts'
export {
  type Arguments,
  type Dialect,
  type HttpReply,
  type HttpRequest,
  linkTo,
  PLAIN,
  type Route,
  statusTitle,
} from './http.ts'
export { codedIds, DIGITS, HEX, LOWER, UPPER, uuids } from './ids.ts'
export { inDollars } from './money.ts'
export { type Operation, operation, type Pack, pack, type Sifts } from './pack.ts'
export type { Page, PageQuery } from './paging.ts'
export { HOUSE, People, type Person, personCalled, personWithEmail } from './people.ts'
export { allOf, holdsWholeWords, holdsWords, type Term, termsOf } from './query.ts'
export { type Field, type Id, type Key, publicPart, type Records, records, type Shown } from './records.ts'
export { byRank, only, without } from './shaping.ts'
export { on, Signals, signal } from './signals.ts'
export {
  DAY,
  dateOf,
  HOUR,
  headerDate,
  iso,
  isoMillis,
  MINUTE,
  midnightOf,
  momentOf,
  monthsAfter,
  nowOf,
  weekdayOf,
} from './time.ts'
export { momentAtWall, wallAt, type Zone, zoned, zoneNamed } from './zones.ts'

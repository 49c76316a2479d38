// Gmail's search language. Terms must all hold; OR and {a b} offer a choice, and bind tighter; a minus negates.

import { type Api, DAY, failure, HOUR, holdsWords, momentOf, People } from '../kit/index.ts'
import { addressesIn } from './addresses.ts'
import { labelCalled } from './labels.ts'
import type { Message } from './records.ts'

export interface Filter {
  test(message: Message): boolean
  /** Labels that every match has, by which an index can be chosen. */
  readonly labels?: readonly string[]
  /** It asks for the spam or the trash, which a search otherwise leaves out. */
  readonly everywhere?: boolean
}

const [DEEPEST, MOST_TOKENS] = [16, 200]
/** A minus with nothing just after it is no token. */
const TOKEN = /[(){}]|-(?=\S)|[a-z_\d]+:(?=["({])|"[^"]*"?|(?!-)[^\s(){}"]+/gi
const SPANS: Readonly<Record<string, number>> = { h: HOUR, d: DAY, m: 30 * DAY, y: 365 * DAY }
const LACKING = ['category', 'deliveredto', 'filename', 'larger', 'list', 'size', 'smaller']

function all(filters: readonly Filter[]): Filter {
  return {
    test: message => filters.every(({ test }) => test(message)),
    labels: filters.flatMap(({ labels = [] }) => labels),
    everywhere: filters.some(({ everywhere }) => everywhere),
  }
}

function any(filters: readonly Filter[]): Filter {
  if (filters.length === 1) return filters[0]
  return { ...all(filters), test: message => filters.some(({ test }) => test(message)), labels: [] }
}

function not({ test }: Filter): Filter {
  return { test: message => !test(message) }
}

export function labelled(label: string | undefined): Filter {
  if (label === undefined) return { test: () => false }
  const everywhere = label === 'SPAM' || label === 'TRASH'
  return { test: ({ labelIds }) => labelIds.includes(label), labels: [label], everywhere }
}

function wordsIn(parts: readonly ('subject' | 'body' | 'from' | 'to' | 'cc')[], words: string): Filter {
  const holds = holdsWords(words)
  return { test: message => parts.some(part => holds(message[part])) }
}

function badValue(operator: string, value: string, example: string): Error {
  return failure('invalid', `Invalid query: ${operator}:${value} should be like ${operator}:${example}`, { param: 'q' })
}

function momentIn(operator: string, value: string): number {
  const parts = value.split(/[/-]/).map(part => part.padStart(2, '0'))
  const date = parts[0].length === 4 ? parts : [parts[2], parts[0], parts[1]]
  const moment = /^\d+$/.test(value) ? Number(value) : momentOf(date.join('-'))
  if (moment === undefined) throw badValue(operator, value, '2024/03/04')
  return moment
}

function ageOf(operator: string, value: string): number {
  const [, count, unit] = /^(\d+)([hdmy])$/.exec(value) ?? []
  if (!unit) throw badValue(operator, value, '2d')
  return Number(count) * SPANS[unit]
}

/** `value` is in small letters. An operator that Gmail does not have is only text. */
function term(api: Api, mailbox: string, operator: string, value: string): Filter {
  const since = (moment: number): Filter => ({ test: ({ _at }) => _at >= moment })
  const among = (...headers: ('from' | 'to' | 'cc' | 'bcc')[]): Filter => {
    const own = People.get(api.world, mailbox).email.toLowerCase()
    const has = (list: string): boolean =>
      value === 'me' ? addressesIn(list).some(({ email }) => email === own) : list.includes(value)
    return { test: message => headers.some(header => has(message[header].toLowerCase())) }
  }
  switch (operator) {
    case 'from':
    case 'cc':
    case 'bcc':
      return among(operator)
    case 'to':
      return among('to', 'cc', 'bcc')
    case 'subject':
      return wordsIn(['subject'], value)
    case 'rfc822msgid':
      return { test: ({ messageId }) => messageId === value || messageId === `<${value}>` }
    case 'after':
    case 'newer':
      return since(momentIn(operator, value))
    case 'before':
    case 'older':
      return not(since(momentIn(operator, value)))
    case 'newer_than':
      return since(api.now - ageOf(operator, value))
    case 'older_than':
      return not(since(api.now - ageOf(operator, value)))
    case 'in':
    case 'is':
    case 'label':
      if (value === 'anywhere') return { test: () => true, everywhere: true }
      if (value === 'read') return not(labelled('UNREAD'))
      return labelled(labelCalled(api, mailbox, value === 'drafts' ? 'draft' : value))
    case 'has':
      if (value === 'attachment') return labelled(undefined)
  }
  if (operator === 'has' || LACKING.includes(operator))
    throw failure('unsupported', `The search ${operator}:${value} is not supported`, { param: 'q' })
  return wordsIn(['subject', 'body', 'from', 'to', 'cc'], `${operator} ${value}`)
}

/** Like Gmail, it forgives a bracket or a quote that is not closed. */
export function filterOf(api: Api, mailbox: string, query: string, also: readonly Filter[]): Filter {
  const tokens = (query.match(TOKEN) ?? []).reverse()
  if (tokens.length > MOST_TOKENS)
    throw failure('invalid', `Invalid query: it has more than ${MOST_TOKENS} words and signs`, { param: 'q' })

  function one(operator: string, depth: number): Filter {
    if (depth > DEEPEST) throw failure('invalid', `Invalid query: it nests more than ${DEEPEST} deep`, { param: 'q' })
    const token = tokens.pop()?.toLowerCase() ?? ''
    if (token === '-') return not(one(operator, depth + 1))
    if (token === '(') return all(several(operator, depth + 1))
    if (token === '{') return any(several(operator, depth + 1))
    if (token[0] === '"') return term(api, mailbox, operator, token.replaceAll('"', ''))
    const [, own, value] = /^([a-z_\d]+):(.*)$/.exec(token) ?? []
    if (!own) return term(api, mailbox, operator, token)
    return value === '' ? one(own, depth + 1) : term(api, mailbox, own, value)
  }

  function several(operator: string, depth: number): Filter[] {
    const choices: Filter[][] = []
    for (let next = tokens.at(-1); next !== undefined; next = tokens.at(-1)) {
      const closes = next === ')' || next === '}'
      const joins = next === 'OR' || next === '|'
      if (closes || joins || next === 'AND') tokens.pop()
      else choices.push([one(operator, depth)])
      if (closes && depth > 0) break
      if (joins && tokens.length > 0) choices.at(-1)?.push(one(operator, depth))
    }
    return choices.map(any)
  }

  return all([...also, ...several('', 0)])
}

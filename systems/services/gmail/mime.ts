// Reads an RFC 2822 message into plain arguments. It is read before the law sees it, so a policy on `to` holds for both.

import { type Arguments, bytesOfBase64, failure } from '../kit/index.ts'
import { checkedAddresses, written } from './addresses.ts'
import { LONGEST_BODY, LONGEST_HEADER, type Writing } from './delivery.ts'

/** Room for a text and an HTML body, each in base64 twice over. */
const LONGEST_RAW = LONGEST_BODY * 5
const DEEPEST_PART = 4
const ENCODED_WORD = /=\?([\w-]+)\?([bq])\?([^?\s]*)\?=(?:\s+(?==\?))?/gi

/** Its text has a character for each byte. */
interface Part {
  readonly headers: ReadonlyMap<string, string>
  readonly bytes: string
}

function malformed(reason: string): Error {
  return failure('invalid', `Invalid raw message: ${reason}`, { param: 'raw' })
}

function unpacked(base64: string): string {
  const bytes = bytesOfBase64(base64)
  if (bytes !== undefined) return bytes
  throw malformed('it is not base64')
}

function bytesOfQuoted(text: string): string {
  return text.replace(/=(?:\n|([\da-f]{2}))/gi, (_, hex?: string) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : '',
  )
}

function textOf(bytes: string, charset = 'utf-8'): string {
  try {
    return new TextDecoder(charset).decode(Uint8Array.from(bytes, byte => byte.charCodeAt(0)))
  } catch {
    throw failure('unsupported', `The character set ${charset} is not supported`)
  }
}

function decodedWords(text: string): string {
  return text.replace(ENCODED_WORD, (_, charset: string, encoding: string, word: string) =>
    textOf(/b/i.test(encoding) ? unpacked(word) : bytesOfQuoted(word.replaceAll('_', ' ')), charset),
  )
}

function partOf(text: string): Part {
  const end = text.search(/^\n|\n\n|$/)
  const headers = new Map<string, string>()
  for (const line of text.slice(0, end).split(/\n(?![ \t])/)) {
    if (line === '') continue
    const [start, name] = /^([!-9;-~]+):/.exec(line) ?? []
    if (!start)
      throw malformed(`${JSON.stringify(line.slice(0, 60))} is not a header; a blank line comes before the body`)
    const [key, value] = [name.toLowerCase(), textOf(line.slice(start.length).replace(/\n?\t|\n /g, ' ')).trim()]
    const before = headers.get(key)
    const whole = before !== undefined && ['to', 'cc', 'bcc'].includes(key) ? `${before}, ${value}` : value
    if (whole.length > LONGEST_HEADER) throw malformed(`${name} is longer than ${LONGEST_HEADER} characters`)
    headers.set(key, whole)
  }
  return { headers, bytes: text.slice(end).replace(end === 0 ? /^\n/ : /^\n\n/, '') }
}

function bodiesOf({ headers, bytes }: Part, depth = 0): Pick<Writing, 'body' | 'html'> {
  const contentType = headers.get('content-type') ?? 'text/plain'
  const type = contentType.split(';')[0].trim().toLowerCase()
  if (type.startsWith('multipart/')) {
    const [, quoted, boundary = quoted] = /boundary=(?:"([^"]+)"|([^\s;]+))/i.exec(contentType) ?? []
    if (!boundary) throw malformed('a multipart message needs a boundary')
    if (depth === DEEPEST_PART) throw malformed(`its parts are nested more than ${DEEPEST_PART} deep`)
    const [inside] = `\n${bytes}`.split(`\n--${boundary}--`)
    const parts = inside.split(`\n--${boundary}\n`).slice(1)
    if (parts.length === 0) throw malformed('no part starts at its boundary')
    const bodies = parts.map(part => bodiesOf(partOf(part), depth + 1))
    const joined = (key: 'body' | 'html'): string | undefined =>
      bodies.flatMap(own => own[key] ?? []).join('\n') || undefined
    return { body: joined('body'), html: joined('html') }
  }
  if (!['text/plain', 'text/html'].includes(type) || /^attachment/i.test(headers.get('content-disposition') ?? ''))
    throw failure('unsupported', `Attachments are not supported (${type})`)
  const encoding = headers.get('content-transfer-encoding')?.toLowerCase()
  const plain = encoding === 'base64' ? unpacked(bytes) : encoding === 'quoted-printable' ? bytesOfQuoted(bytes) : bytes
  const text = textOf(plain, /charset="?([\w-]+)/i.exec(contentType)?.[1].replace(/^us-ascii$/i, 'utf-8'))
  return { [type === 'text/html' ? 'html' : 'body']: text.replaceAll('\r\n', '\n') }
}

/** From Gmail's Message resource, which has `raw` and perhaps `threadId`. */
export function writingOf(message: unknown): Arguments {
  const { raw, threadId } = Object(message) as Arguments
  if (typeof raw !== 'string')
    throw failure('invalid', "'raw' RFC822 payload message string required", { param: 'raw' })
  if (raw.length > LONGEST_RAW) throw malformed(`it is longer than ${LONGEST_RAW} characters`)
  const whole = partOf(unpacked(raw).replaceAll('\r\n', '\n'))
  const { headers } = whole
  // Names are decoded only once the list is split, so that none can smuggle in an address.
  const [to, cc, bcc] = ['To', 'Cc', 'Bcc'].map(header => {
    const addresses = checkedAddresses(headers.get(header.toLowerCase()) ?? '', header)
    return written(...addresses.map(({ name, email }) => ({ name: decodedWords(name), email }))) || undefined
  })
  const subject = decodedWords(headers.get('subject') ?? '')
  return {
    to,
    cc,
    bcc,
    subject,
    ...bodiesOf(whole),
    inReplyTo: headers.get('in-reply-to'),
    threadId: threadId ?? undefined,
  }
}

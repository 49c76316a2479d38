// A message in each of Gmail's formats. All are made from what the caller is shown, so a hidden field is in none.

import * as z from 'zod'
import { type Api, headerDate, only, type Shown, toBase64, toBase64Url } from '../kit/index.ts'
import { addressesIn, written } from './addresses.ts'
import { type Letter, type Message, Messages } from './records.ts'

export const FORMAT = {
  format: z
    .enum(['text', 'full', 'metadata', 'minimal', 'raw'])
    .default('text')
    .describe('text gives from, to, subject and body as they read. full and raw give base64'),
  metadataHeaders: z.array(z.string().max(100)).max(50).optional(),
}
type Format = z.output<z.ZodObject<typeof FORMAT>>

type Visible = Partial<Letter & { readonly internalDate: string }>
type Header = { readonly name: string; readonly value: string }
type Body = readonly [mimeType: string, text: string]

const BOUNDARY = '=_alternative'

/** What Gmail answers a write with. */
export function stubOf(api: Api, message: Message): Shown {
  return only(api.show(Messages, message), ['id', 'threadId', 'labelIds'])
}

/** Enough to choose which to read. */
export function summaryOf(shown: Shown): Shown {
  return only(shown, ['id', 'threadId', 'labelIds', 'from', 'to', 'subject', 'snippet', 'internalDate'])
}

function contentType(mimeType: string): Header {
  const parameter = mimeType.startsWith('text/') ? 'charset="UTF-8"' : `boundary="${BOUNDARY}"`
  return { name: 'Content-Type', value: `${mimeType}; ${parameter}` }
}

function headersOf({ from, to, cc, bcc, subject, messageId, inReplyTo, internalDate }: Visible): Header[] {
  const headers = {
    'MIME-Version': '1.0',
    Date: internalDate && headerDate(Number(internalDate) / 1000).replace('GMT', '+0000'),
    'Message-ID': messageId,
    'In-Reply-To': inReplyTo,
    References: inReplyTo,
    Subject: subject,
    From: from,
    To: to,
    Cc: cc,
    Bcc: bcc,
  }
  return Object.entries(headers).flatMap(([name, value]) => (value ? [{ name, value }] : []))
}

function bodiesOf({ body = '', html }: Visible): Body[] {
  return html
    ? [
        ['text/plain', body],
        ['text/html', html],
      ]
    : [['text/plain', body]]
}

function partOf([mimeType, text]: Body, partId: string, headers: readonly Header[] = []): Shown {
  const body = { size: new TextEncoder().encode(text).length, data: padded(text) }
  return { partId, mimeType, filename: '', headers: [...headers, contentType(mimeType)], body }
}

/** Gmail keeps the padding, which some decoders insist on. */
function padded(text: string): string {
  const data = toBase64Url(text)
  return data.padEnd(Math.ceil(data.length / 4) * 4, '=')
}

function payloadOf(message: Visible): Shown {
  const bodies = bodiesOf(message)
  if (bodies.length === 1) return partOf(bodies[0], '', headersOf(message))
  const whole = partOf(['multipart/alternative', ''], '', headersOf(message))
  return { ...whole, body: { size: 0 }, parts: bodies.map((body, at) => partOf(body, String(at))) }
}

/** In words short enough for RFC 2047, unless it is ASCII that cannot be taken for one. */
function encodedWords(text: string): string {
  if (/^[ -~]*$/.test(text) && !text.includes('=?')) return text
  return (text.match(/.{1,11}/gu) ?? []).map(word => `=?UTF-8?B?${toBase64(word)}?=`).join(' ')
}

function rawOf(message: Visible): string {
  const lines = headersOf(message).map(({ name, value }) => {
    if (!['From', 'To', 'Cc', 'Bcc'].includes(name))
      return `${name}: ${name === 'Subject' ? encodedWords(value) : value}`
    return `${name}: ${written(...addressesIn(value).map(({ name, email }) => ({ name: encodedWords(name), email })))}`
  })
  const parts = bodiesOf(message).map(([mimeType, text]) => [
    `Content-Type: ${contentType(mimeType).value}`,
    'Content-Transfer-Encoding: base64',
    '',
    ...(toBase64(text).match(/.{1,76}/g) ?? []),
  ])
  const alternatives = [
    `Content-Type: ${contentType('multipart/alternative').value}`,
    '',
    ...parts.flatMap(part => [`--${BOUNDARY}`, ...part]),
    `--${BOUNDARY}--`,
  ]
  return padded([...lines, ...(parts.length === 1 ? parts[0] : alternatives), ''].join('\r\n'))
}

export function inFormat(api: Api, message: Message, { format, metadataHeaders }: Format): Shown {
  const shown = api.show(Messages, message)
  if (format === 'text') return shown
  const minimal = only(shown, ['id', 'threadId', 'labelIds', 'snippet', 'sizeEstimate', 'historyId', 'internalDate'])
  if (format === 'minimal') return minimal
  if (format === 'raw') return { ...minimal, raw: rawOf(shown) }
  const payload = payloadOf(shown)
  if (format === 'full') return { ...minimal, payload }
  const wanted = metadataHeaders?.map(name => name.toLowerCase())
  const headers = (payload.headers as Header[]).filter(({ name }) => wanted?.includes(name.toLowerCase()) ?? true)
  return { ...minimal, payload: { mimeType: payload.mimeType, headers } }
}

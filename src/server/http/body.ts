import type { IncomingMessage } from 'node:http'
import { GatewayError } from '../../client/protocol.ts'
import type { Limits } from '../limits.ts'
import { HttpError } from './replies.ts'

/** JSON, and what curl and fetch call a body when they are not told. */
const JSON_TYPES = /^(application\/([\w.-]+\+)?json|application\/x-www-form-urlencoded|text\/plain|)\s*(;|$)/i
const utf8 = new TextDecoder('utf-8', { fatal: true })

function readBytes(request: IncomingMessage, { messageBytes, helloMs }: Limits): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    const fail = (error: GatewayError): void => {
      clearTimeout(timer)
      request.off('data', take)
      reject(error)
    }
    const checkSize = (bytes: number): void => {
      if (bytes > messageBytes) fail(new GatewayError('too-large', `the body is over ${messageBytes} bytes`))
    }
    const take = (chunk: Buffer): void => {
      chunks.push(chunk)
      size += chunk.length
      checkSize(size)
    }
    const timer = setTimeout(
      () => fail(new HttpError(408, `the body did not arrive within ${helloMs} ms`, { Connection: 'close' })),
      helloMs,
    )
    request.on('data', take)
    request.on('error', () => fail(new GatewayError('bad-request', 'the body was cut short')))
    request.on('end', () => {
      clearTimeout(timer)
      resolve(Buffer.concat(chunks))
    })
    checkSize(Number(request.headers['content-length']))
  })
}

/** The text of a body that is meant to be JSON. */
export async function readBody(request: IncomingMessage, limits: Limits): Promise<string> {
  const { 'content-type': type = '' } = request.headers
  if (!JSON_TYPES.test(type)) throw new HttpError(415, `the body is ${type}; send application/json`)
  return readText(request, limits)
}

/** The text of any body, within the limits of size and time. */
export async function readText(request: IncomingMessage, limits: Limits): Promise<string> {
  const { 'content-encoding': encoding = 'identity' } = request.headers
  if (encoding !== 'identity') throw new HttpError(415, `the body is encoded with ${encoding}; send it uncompressed`)
  const bytes = await readBytes(request, limits)
  try {
    return utf8.decode(bytes)
  } catch {
    throw new GatewayError('bad-request', 'the body is not UTF-8')
  }
}

// A text frame is JSON, and a binary one MessagePack.

import { Decoder, Encoder } from '@msgpack/msgpack'
import { GatewayError } from '../../client/protocol.ts'
import { messageOf } from '../../sim/errors.ts'
import { checkStructure } from '../../sim/message-pack.ts'
import { checkNesting, tooDeep } from '../limits.ts'

export type Encoded = string | Uint8Array

const decoder = new Decoder()
const encoder = new Encoder({ ignoreUndefined: true })

export function decode(bytes: Buffer, binary: boolean, nesting: number): unknown {
  try {
    if (binary) {
      checkStructure(bytes, nesting, tooDeep)
      return decoder.decode(bytes)
    }
    const value = JSON.parse(bytes.toString())
    checkNesting(value, nesting)
    return value
  } catch (error) {
    if (error instanceof GatewayError) throw error
    throw new GatewayError('bad-request', `the message is not ${binary ? 'MessagePack' : 'JSON'}: ${messageOf(error)}`)
  }
}

export function encode(message: object, binary: boolean): Encoded {
  return binary ? encoder.encode(message) : JSON.stringify(message)
}

// MessagePack that gives typed arrays back as they were, at the cost of their bytes and no more.

import { Decoder, Encoder, ExtensionCodec } from '@msgpack/msgpack'
import { InputError, messageOf } from '../sim/errors.ts'
import { bytesOf } from '../sim/kernel/arrays.ts'
import { checkStructure } from '../sim/message-pack.ts'

/** The index is the extension type, so the order is part of the format. A Uint8Array is plain binary. */
const ARRAYS = [Int8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array]

const extensionCodec = new ExtensionCodec()
for (const [type, Values] of ARRAYS.entries()) {
  extensionCodec.register({
    type,
    encode: value => (value instanceof Values ? bytesOf(value) : null),
    // A copy, since the bytes need not be aligned.
    decode: bytes => new Values(new Uint8Array(bytes).buffer),
  })
}

export function pack(value: unknown): Uint8Array {
  return new Encoder({ extensionCodec, ignoreUndefined: true }).encodeSharedRef(value)
}

export function unpack(bytes: Uint8Array, complaint = 'the stored data is damaged'): unknown {
  try {
    checkStructure(bytes)
    // Binary is decoded as a view of its input, which must not be Node's Buffer.
    return new Decoder({ extensionCodec }).decode(bytesOf(bytes))
  } catch (error) {
    throw new InputError(`${complaint} (${messageOf(error)})`)
  }
}

/** Whether an event's data is columns, as from `eventBatch`. */
export function isColumns(data: unknown): data is Readonly<Record<string, ArrayLike<number>>> {
  if (typeof data !== 'object' || data === null) return false
  for (const key in data) return ArrayBuffer.isView((data as Record<string, unknown>)[key])
  return false
}

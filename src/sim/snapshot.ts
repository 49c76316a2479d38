import { decode, encode } from '@msgpack/msgpack'
import * as z from 'zod/mini'
import { InputError, messageOf } from './errors.ts'
import { type Digest, hexadecimal } from './kernel/digest.ts'
import { checkStructure } from './message-pack.ts'
import type { SavedState } from './saved-state.ts'
import { checkedState } from './snapshot-state.ts'
import { validate } from './validation.ts'

const FORMAT = 'tickworld-snapshot'
const FORMAT_VERSION = 1
/** The last bytes of a snapshot are the hash of those before, in hexadecimal. */
const CHECKSUM_BYTES = 16

const Header = z.object({
  world: z.string(),
  seed: z.union([z.number(), z.string()]),
  params: z.record(z.string(), z.unknown()),
  /** A hash of each asset. The assets themselves are the host's to keep. */
  assets: z.record(z.string(), z.string()),
  /** What a world's space must match, in words. */
  space: z.string(),
  capacity: z.int(),
  /** Inputs that were queued, and not yet applied. */
  pending: z.array(z.record(z.string(), z.unknown())),
  /** The stop condition's answer if it rested on events, which are not saved. */
  stopped: z.nullable(z.boolean()),
})

export type Snapshot = z.output<typeof Header> & { readonly state: SavedState }

export function encodeSnapshot(snapshot: Snapshot, digest: Digest): Uint8Array {
  const bytes = encode({
    format: FORMAT,
    formatVersion: FORMAT_VERSION,
    ...snapshot,
    checksum: '0'.repeat(CHECKSUM_BYTES),
  })
  // The encoder's buffer may be twice as long as its contents, and a snapshot is kept.
  const exact = bytes.slice()
  exact.set(checksumOf(exact, digest), exact.length - CHECKSUM_BYTES)
  return exact
}

function checksumOf(bytes: Uint8Array, digest: Digest): Uint8Array {
  return new TextEncoder().encode(hexadecimal(digest.ofBytes(bytes.subarray(0, -CHECKSUM_BYTES))))
}

export function decodeSnapshot(bytes: Uint8Array, digest: Digest): Snapshot {
  if (!ArrayBuffer.isView(bytes)) throw new InputError('a snapshot is a Uint8Array, as `snapshot()` returns it')
  let decoded: { format?: unknown; formatVersion?: unknown; state?: unknown }
  try {
    checkStructure(bytes)
    decoded = Object(decode(bytes))
  } catch (error) {
    throw new InputError(`this is not a whole Tickworld snapshot (${messageOf(error)})`)
  }
  if (decoded.format !== FORMAT) throw new InputError('this is not a Tickworld snapshot')
  if (decoded.formatVersion !== FORMAT_VERSION) {
    throw new InputError(
      `the snapshot has format version ${decoded.formatVersion}; this Tickworld reads ${FORMAT_VERSION}`,
    )
  }
  if (checksumOf(bytes, digest).some((byte, index) => byte !== bytes[bytes.length - CHECKSUM_BYTES + index])) {
    throw new InputError('the snapshot is damaged: its checksum does not match')
  }
  const header = validate(Header, decoded, 'bad snapshot')
  return { ...header, state: checkedState(decoded.state, header.space) }
}

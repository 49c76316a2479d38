import { strToU8 } from 'fflate'
import { InputError } from '../../../sim/errors.ts'
import { quote } from '../../problems.ts'
import { plural } from '../../words.ts'
import { inflate } from './inflate.ts'
import type { Chunk, LayerRecord } from './schema.ts'

/** Clears the four bits of a gid that flip and rotate the tile's image. */
export const TILE_ID_BITS = 0x0fff_ffff
const MAX_GID = 0xffff_ffff

export type Encoding = Pick<LayerRecord, 'encoding' | 'compression'>

/** A chunk's gids, row by row, with their flip bits still set. */
export function decodeTiles(chunk: Chunk, { encoding, compression }: Encoding): Uint32Array {
  const { data } = chunk
  if (typeof data !== 'string') return fromList(data, chunk)
  if (encoding === 'csv') return fromCsv(data, chunk)

  const size = chunk.width * chunk.height * 4
  const bytes = compression ? inflate(fromBase64(data), compression, size) : fromBase64(data)
  if (bytes.length !== size) {
    throw new InputError(`the data holds ${plural(bytes.length, 'byte')}; expected ${size}, four a cell`)
  }
  // Gids are little-endian, as is every platform that this runs on.
  return new Uint32Array(bytes.buffer, bytes.byteOffset, size / 4)
}

function fromList(list: ArrayLike<unknown>, chunk: Chunk): Uint32Array {
  checkCount(list.length, chunk)
  const gids = new Uint32Array(list.length)
  for (let index = 0; index < list.length; index++) {
    const gid = list[index]
    if (typeof gid !== 'number' || gid >>> 0 !== gid) throw notAGid(gid, index, chunk)
    gids[index] = gid
  }
  return gids
}

/** Scans in place: splitting would make a string for each of up to 67 million cells. */
function fromCsv(text: string, chunk: Chunk): Uint32Array {
  // Each gid takes a character at least, so a short text cannot claim a large array.
  const gids = new Uint32Array(Math.min(chunk.width * chunk.height, text.length))
  let count = 0
  for (let start = 0; start < text.length; ) {
    let end = start
    let gid = 0
    for (; end < text.length && !isSeparator(text.charCodeAt(end)); end++) {
      const digit = text.charCodeAt(end) - 48
      gid = digit >= 0 && digit <= 9 ? gid * 10 + digit : Infinity
    }
    if (gid > MAX_GID) throw notAGid(text.slice(start, end), count, chunk)
    if (end > start) gids[count++] = gid
    start = end + 1
  }
  checkCount(count, chunk)
  return gids
}

/** A comma or white space. */
function isSeparator(code: number): boolean {
  return code === 44 || code <= 32
}

function fromBase64(text: string): Uint8Array {
  try {
    return strToU8(atob(text), true)
  } catch {
    throw new InputError(`found ${quote(text.trim())}; expected base64`)
  }
}

function checkCount(count: number, { width, height }: Chunk): void {
  if (count === width * height) return
  throw new InputError(`found ${plural(count, 'tile')}; expected ${width * height}, for ${width}x${height} cells`)
}

function notAGid(value: unknown, index: number, { x, y, width }: Chunk): InputError {
  const cell = `cell ${x + (index % width)},${y + Math.floor(index / width)}`
  return new InputError(`${cell}: found ${quote(value)}; expected a tile id, a whole number from 0 to ${MAX_GID}`)
}

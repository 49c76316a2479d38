import { Gunzip, Unzlib } from 'fflate'
import { Decompress } from 'fzstd'
import { InputError, messageOf } from '../../../sim/errors.ts'
import { plural } from '../../words.ts'

/** Deflate expands at most about a thousandfold, so a slice overshoots the expected size by 4 MB at worst. */
const DEFLATE_SLICE = 4096
const ZSTD_MAGIC = 0xfd2f_b528
/** What the zstd standard asks every decoder to support, and the most that levels up to 19 use. */
const MAX_ZSTD_WINDOW = 8 * 1024 * 1024

/** Inflates data that must come to exactly `size` bytes, and stops as soon as it comes to more. */
export function inflate(data: Uint8Array, compression: 'zlib' | 'gzip' | 'zstd', size: number): Uint8Array {
  const wrongSize = (found: string): InputError =>
    new InputError(`the ${compression} data holds ${found}; expected ${size.toLocaleString('en-US')}, four a cell`)
  const tooLong = (): InputError => wrongSize(`more than ${plural(size, 'byte')}`)
  if (data.length > 2 * size + 1024) throw tooLong()

  const output = new Uint8Array(size)
  let filled = 0
  const append = (piece: Uint8Array): void => {
    if (filled + piece.length > size) throw tooLong()
    output.set(piece, filled)
    filled += piece.length
  }
  try {
    if (compression === 'zstd') {
      checkZstdFrame(data, size, declared => wrongSize(plural(declared, 'byte')))
      new Decompress(append).push(data, true)
    } else {
      const stream = compression === 'gzip' ? new Gunzip(append) : new Unzlib(append)
      for (let start = 0; start < data.length; ) {
        // The last slice is a long one, because the stream needs its whole trailer in it.
        const end = data.length - start < 2 * DEFLATE_SLICE ? data.length : start + DEFLATE_SLICE
        stream.push(data.subarray(start, end), end === data.length)
        start = end
      }
    }
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(`the data is damaged; expected ${compression} (${messageOf(error)})`)
  }
  if (filled < size) throw wrongSize(plural(filled, 'byte'))
  return output
}

/**
 * The decoder allocates whatever window a frame's header asks for, and moves all of it after each block.
 * So the headers are walked first (RFC 8878, section 3.1.1): one frame, a modest window and a plausible block count.
 */
function checkZstdFrame(data: Uint8Array, size: number, wrongSize: (declared: number) => InputError): void {
  let offset = 0
  const read = (bytes: number): number => {
    if (offset + bytes > data.length) throw new Error('it ends early')
    offset += bytes
    return data.subarray(offset - bytes, offset).reduceRight((value, byte) => value * 256 + byte, 0)
  }
  if (read(4) !== ZSTD_MAGIC) throw new Error('it has no zstd header')
  const flags = read(1)
  const singleSegment = (flags & 0x20) !== 0
  const checksumBytes = flags & 0x04 ? 4 : 0
  const descriptor = singleSegment ? 0 : read(1)
  const window = singleSegment ? size : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8)
  if (read([0, 1, 2, 4][flags & 3]) !== 0) throw new Error('it needs a dictionary')
  const sizeBytes = [singleSegment ? 1 : 0, 2, 4, 8][flags >> 6]
  const declared = read(sizeBytes) + (sizeBytes === 2 ? 256 : 0)
  if (sizeBytes > 0 && declared !== size) throw wrongSize(declared)
  if (window > MAX_ZSTD_WINDOW) {
    throw new InputError('the zstd data needs a window above 8 MiB; expected a compression level of 19 or less')
  }

  for (let blocksLeft = 16 + size / 4096, last = false; !last; blocksLeft--) {
    if (blocksLeft < 1) throw new InputError('the zstd data has more blocks than a layer of this size can need')
    const header = read(3)
    const repeatsOneByte = ((header >> 1) & 3) === 1
    last = (header & 1) === 1
    offset += repeatsOneByte ? 1 : header >> 3
  }
  if (offset + checksumBytes !== data.length) throw new Error('it is not one whole frame')
}

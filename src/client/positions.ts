import type { Frame, Region } from './protocol.ts'

/** A frame's coordinates, across its region. */
export const STEPS = 65_535

/** Where everything in a region stands. Entity `ids[i]` is at `x[i]`, `y[i]`, in cells. */
export interface Positions {
  readonly tick: number
  readonly region: Region
  readonly ids: Uint32Array
  readonly x: Float32Array
  readonly y: Float32Array
}

/** Bytes lie anywhere in their message, so a typed array cannot be laid over them. */
function reader(column: Frame['ids'], width: 2 | 4): { readonly length: number; at(index: number): number } {
  if (!ArrayBuffer.isView(column)) return { length: column.length, at: index => column[index] }
  const view = new DataView(column.buffer, column.byteOffset, column.byteLength)
  return {
    length: column.byteLength / width,
    at: index => (width === 2 ? view.getUint16(2 * index, true) : view.getUint32(4 * index, true)),
  }
}

export function positionsOf({ tick, region, ...frame }: Frame): Positions {
  const [entities, across, down] = [reader(frame.ids, 4), reader(frame.x, 2), reader(frame.y, 2)]
  const { length } = entities
  const [ids, x, y] = [new Uint32Array(length), new Float32Array(length), new Float32Array(length)]
  for (let index = 0; index < length; index++) {
    ids[index] = entities.at(index)
    x[index] = region.x + (across.at(index) / STEPS) * region.width
    y[index] = region.y + (down.at(index) / STEPS) * region.height
  }
  return { tick, region, ids, x, y }
}

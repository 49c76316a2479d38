import { InputError } from './errors.ts'

/** Cells along either side of a grid. */
export const MAX_GRID_SIDE = 8192
export const MAX_ENTITIES = 4_000_000
/** Bits that hold any id. */
export const ID_BITS = 22
export const ID_RANGE = 1 << ID_BITS

/** Refuses a size that no grid may have. Call it before allocating anything of that size. */
export function checkGridSize(width: number, height: number): void {
  const fits = (side: number): boolean => Number.isInteger(side) && side >= 1 && side <= MAX_GRID_SIDE
  if (!fits(width) || !fits(height)) {
    throw new InputError(`a grid is ${width}x${height} cells; expected whole numbers from 1 to ${MAX_GRID_SIDE} a side`)
  }
}

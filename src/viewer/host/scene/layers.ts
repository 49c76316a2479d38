import { type Rgba, rgbaOf } from '../../../formats/look/colours.ts'
import type { Contents } from '../../../formats/look/contents.ts'
import { roundStep } from '../../../reports/axes.ts'
import type { LayerLook } from '../../../sim/look.ts'
import type { Area } from '../../../sim/space/map.ts'
import { rasterOf } from './raster.ts'
import type { LayerPicture, Raster } from './types.ts'

/** Samples a side. A layer is sent with every frame, so it has fewer than the terrain. */
const MAX_SIDE = 768

export function layerColours({ colour = 'green' }: LayerLook): Rgba[] {
  if (typeof colour !== 'string') return colour.map(rgbaOf)
  const [red, green, blue, alpha] = rgbaOf(colour)
  return [
    [red, green, blue, 0],
    [red, green, blue, alpha],
  ]
}

function sample(values: ArrayLike<number>, width: number, { x, y, columns, rows, step }: Raster): Float32Array {
  const found = new Float32Array(columns * rows)
  for (let row = 0, at = 0; row < rows; row++) {
    const start = (y + row * step) * width + x
    for (let column = 0; column < columns; column++) found[at++] = values[start + column * step]
  }
  return found
}

/** Rounded outwards to 1, 2 or 5 times a power of ten, so that it does not flicker from tick to tick. */
function fittingRange(values: Float32Array): [number, number] {
  let [low, high] = [0, 0]
  for (let at = 0; at < values.length; at++) {
    if (values[at] < low) low = values[at]
    if (values[at] > high) high = values[at]
  }
  const round = (size: number): number => (size > 0 ? roundStep(size) : 0)
  return low < 0 ? [-round(-low), round(high)] : [0, round(high) || 1]
}

export function paintLayer(
  contents: Contents,
  name: string,
  look: LayerLook,
  region: Area | undefined,
): { readonly picture: LayerPicture; readonly range?: readonly [number, number] } {
  const { grid, tick } = contents.world
  const raster = rasterOf(grid, region, MAX_SIDE)
  const { columns, rows, step } = raster
  const samples = new Uint8Array(columns * rows)
  const picture = { ...raster, name, draw: look.draw ?? 'cells', colours: layerColours(look), samples }
  const source = contents.layer(name)
  if ('cells' in source) {
    for (const cell of source.cells) {
      const column = Math.floor(((cell % grid.width) - raster.x) / step)
      const row = Math.floor((Math.floor(cell / grid.width) - raster.y) / step)
      if (column >= 0 && column < columns) samples[row * columns + column] = 255
    }
    return { picture }
  }

  const values = sample(source.values, grid.width, raster)
  const range = look.range ?? (look.ticks ? [-tick - 1, 0] : fittingRange(values))
  const from = range[0] + (look.ticks ? tick : 0)
  const [span, isRooted] = [range[1] - range[0], look.scale === 'sqrt']
  for (let at = 0; at < values.length; at++) {
    if (look.ticks && values[at] === 0) continue
    const share = Math.max(0, Math.min(1, (values[at] - from) / span))
    samples[at] = 1.5 + 254 * (isRooted ? Math.sqrt(share) : share)
  }
  return { picture, range: look.ticks ? undefined : range }
}

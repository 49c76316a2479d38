import { STEPS } from '../../client/positions.ts'
import { type Frame, GatewayError, type Region } from '../../client/protocol.ts'
import { Position, type WorldView } from '../../sim/index.ts'

/** The whole grid, unless a region is given. */
export function regionOf(world: WorldView, region: Region | undefined): Region {
  if (world.space !== 'grid') throw new GatewayError('refused', 'this world has no grid, and so no positions to watch')
  return region ?? { x: 0, y: 0, width: world.grid.width, height: world.grid.height }
}

/** Where everything in a region stands: eight bytes for each entity. */
export function frameOf(world: WorldView, region: Region): Frame<Uint32Array | Uint16Array> {
  const all = world.query(Position)
  const at = world.columns(Position)
  const [ids, x, y] = [new Uint32Array(all.length), new Uint16Array(all.length), new Uint16Array(all.length)]
  let count = 0
  for (let index = 0; index < all.length; index++) {
    const id = all[index]
    const across = (at.x[id] - region.x) / region.width
    const down = (at.y[id] - region.y) / region.height
    if (!(across >= 0 && across < 1 && down >= 0 && down < 1)) continue
    ids[count] = id
    x[count] = across * STEPS + 0.5
    y[count++] = down * STEPS + 0.5
  }
  return {
    type: 'frame',
    tick: world.tick,
    region,
    ids: ids.subarray(0, count),
    x: x.subarray(0, count),
    y: y.subarray(0, count),
  }
}

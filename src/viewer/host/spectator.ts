// The only questions that a spectator may ask. They draw on the frames that it could watch on `/ws`, and on nothing else.

import { STEPS } from '../../client/positions.ts'
import { rgbaOf } from '../../formats/look/colours.ts'
import { SHAPES } from '../../formats/look/shapes.ts'
import { frameOf } from '../../server/gateway/frames.ts'
import type { Area } from '../../sim/space/map.ts'
import type { WorldView } from '../../sim/world.ts'
import { handler, type Viewing } from './handler.ts'
import { sceneHandlers } from './scene/handlers.ts'
import { MAX_MARKS } from './scene/marks.ts'
import { USUAL_SIZE } from './scene/styles.ts'
import type { Frame, Marks, Setting } from './scene/types.ts'

const DOT = [...rgbaOf('blue'), SHAPES.indexOf('circle')]
const NOWHERE = { ids: [], x: [], y: [] }

function dotsIn(world: WorldView, region: Area): Marks {
  const { ids, x, y } = world.space === 'grid' ? frameOf(world, region) : NOWHERE
  const stride = Math.ceil(ids.length / MAX_MARKS) || 1
  const count = Math.ceil(ids.length / stride)
  const [handles, places, styles] = [new Float64Array(count), new Float32Array(3 * count), new Uint8Array(8 * count)]
  for (let mark = 0; mark < count; mark++) {
    handles[mark] = ids[mark * stride]
    places[3 * mark] = region.x + (region.width * x[mark * stride]) / STEPS
    places[3 * mark + 1] = region.y + (region.height * y[mark * stride]) / STEPS
    places[3 * mark + 2] = USUAL_SIZE
    styles.set(DOT, 8 * mark)
  }
  return { handles, places, styles }
}

export const spectatorHandlers = {
  setting: handler(
    sceneHandlers.setting.input,
    ({ simulation }: Viewing): Setting => ({
      space: simulation.world.space === 'grid' ? 'grid' : 'none',
      wrap: false,
      wallWidth: 1,
      patches: [],
      places: [],
      routes: new Float32Array(),
      oneWay: new Uint8Array(),
    }),
  ),

  frame: handler(sceneHandlers.frame.input, ({ simulation: { world } }: Viewing, { region }): Frame => {
    const { width, height } = world.space === 'grid' ? world.grid : { width: 1, height: 1 }
    const bounds = { x: 0, y: 0, width, height }
    const notes = world.space === 'grid' ? [] : ['This world has no grid, and so no positions to watch.']
    return {
      tick: world.tick,
      bounds,
      marks: dotsIn(world, region ?? bounds),
      layers: [],
      links: [],
      captions: [],
      legend: { entities: [], layers: [], networks: [], hasNames: false, notes, warnings: [] },
    }
  }),
}

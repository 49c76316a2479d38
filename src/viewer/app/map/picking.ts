import type { Point } from '../../../sim/space/map.ts'
import type { Setting } from '../../host/scene/types.ts'
import type { Pick } from '../selection.ts'
import { contains } from './camera.ts'
import { type Glide, pointOf } from './motion.ts'

/** The handle of the entity drawn at a point, or else of the nearest within `slack` of it. */
function entityAt(glide: Glide, progress: number, point: Point, slack: number): number | undefined {
  const { handles, places } = glide.frame.marks
  let [nearest, least] = [-1, Infinity]
  for (let mark = 0; mark < handles.length; mark++) {
    const { x, y } = pointOf(glide, mark, progress)
    const distance = Math.hypot(x - point.x, y - point.y)
    // Of two in one spot, the later is on top.
    if (distance <= least && distance <= places[3 * mark + 2] / 2 + slack) [nearest, least] = [mark, distance]
  }
  return nearest < 0 ? undefined : Math.abs(handles[nearest])
}

export function pickAt(setting: Setting, glide: Glide, progress: number, point: Point, slack: number): Pick {
  const { width, height } = glide.frame.bounds
  const cell = { x: Math.floor(point.x), y: Math.floor(point.y) }
  const isCell = setting.space === 'grid' && contains({ x: 0, y: 0, width: width - 1, height: height - 1 }, cell)
  return {
    cell: isCell ? cell : undefined,
    place: setting.places.findLast(place => contains(place, point))?.address,
    entity: entityAt(glide, progress, point, slack),
  }
}

import { rgbaOf } from '../../../formats/look/colours.ts'
import { handler, Nothing, type Viewing } from '../handler.ts'
import { FrameRequest, frameOf } from './frame.ts'
import { sceneOf } from './scene.ts'
import type { Frame, Setting } from './types.ts'

type Watching = Pick<Viewing, 'world' | 'simulation'>

export const sceneHandlers = {
  setting: handler(Nothing, ({ world, simulation }: Watching): Setting => {
    const scene = sceneOf(world, simulation)
    const { look } = scene.now()
    const { space } = simulation.world
    return {
      space,
      wrap: space === 'grid' && simulation.world.grid.wrap,
      ground: look.ground === undefined ? undefined : rgbaOf(look.ground),
      walls: look.walls === undefined ? undefined : rgbaOf(look.walls),
      wallWidth: look.wallWidth ?? 1,
      ...scene.arrangement.places(look),
    }
  }),

  frame: handler(
    FrameRequest,
    ({ world, simulation }: Watching, request): Frame => frameOf(sceneOf(world, simulation), request),
  ),
}

import { component, Position, system, type World } from 'tickworld'

/** Where a citizen stood at tick `since`. It has not been seen 3 cells from there. */
export const Mark = component('Mark', { x: 'f32', y: 'f32', since: 'u32' }, { requires: [Position] })

/** Moves the mark of each citizen who has got this many cells from it. */
export function moveMarks(world: World, cells: number): void {
  const { x: markX, y: markY, since } = world.columns(Mark)
  const { x, y } = world.columns(Position)
  const { tick } = world
  const citizens = world.query(Mark)
  for (let index = 0; index < citizens.length; index++) {
    const id = citizens[index]
    const dx = x[id] - markX[id]
    const dy = y[id] - markY[id]
    if (dx * dx + dy * dy < cells * cells) continue
    markX[id] = x[id]
    markY[id] = y[id]
    since[id] = tick
  }
}

export const progress = system('progress', world => moveMarks(world, 3), { every: 20 })

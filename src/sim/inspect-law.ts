import { assemble, type Options } from './assemble.ts'
import type { WorldDefinition, WorldView } from './index.ts'
import { Simulation } from './simulation.ts'

/** Reads a world whose law has been built, and so checked, but which is never set up or stepped. */
export function inspectLaw<Result>(
  world: WorldDefinition,
  options: Options,
  read: (world: WorldView) => Result,
): Result {
  const blank = new Simulation(assemble(world, { ...options, threads: undefined }))
  try {
    return read(blank.world)
  } finally {
    blank.dispose()
  }
}

// biome-ignore-all lint/style/noRestrictedGlobals: Date only parses the world's own time here.

import type { WorldView } from 'tickworld'

export * from '../../common/moments.ts'

/** Services take the world's clock to be UTC. */
export function nowOf(world: WorldView): number {
  return Date.parse(`${world.time.text}Z`) / 1000
}

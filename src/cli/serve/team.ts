import { setTimeout as sleep } from 'node:timers/promises'
import { Standing } from '../../../systems/services/teams/phases.ts'
import { hasServices } from '../../node/load/service-flags.ts'
import type { Server } from '../../serve/serve.ts'
import type { HostOptions } from '../../server/host.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import { optionsOfRun } from '../models/minds.ts'
import { LAST_PHASES } from '../text/team.ts'

/** Between the ticks of a served team, so that it can be watched and joined. */
const BREATH_MS = 100

/** As by `--internal`, now or when the run began. A world's own team moves only as its callers do. */
export async function isGivenTeam(world: WorldDefinition, options: HostOptions): Promise<boolean> {
  if (!hasServices(world)) return false
  const { assets } = options.resume ? await optionsOfRun(world, options.resume) : options
  return assets?.team !== undefined
}

/** Ticks that run on demand would never come for a team, which is no caller. This asks for them until it has finished. */
export async function keepTeamGoing(server: Server, signal: AbortSignal, awaitsPlayers: boolean): Promise<void> {
  const isOver = (): boolean => LAST_PHASES.includes(server.simulation.world.resource(Standing).phase)
  while (!signal.aborted && !server.status.ended && !isOver()) {
    const { paused, pace, tick } = server.status
    if (!paused && pace === 'on-demand' && !(awaitsPlayers && tick === 0))
      // The run may end, or fail, meanwhile, which the server reports by itself.
      await server.operate({ command: 'step', ticks: 1 }).catch(() => {})
    await sleep(BREATH_MS)
  }
}

import { once } from 'node:events'
import { scorecardOf } from '../../systems/services/scorecard/card.ts'
import { warn } from '../node/terminal.ts'
import { type Server, serve } from '../serve/serve.ts'
import type { HostOptions } from '../server/host.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import { messageOf } from '../sim/errors.ts'
import { type HostFlags, withHostOptions } from './flags/host.ts'
import { print, printJson } from './output.ts'
import { warnIfExposed } from './running/exposure.ts'
import { withInterruption } from './running/interruption.ts'
import { announce, announceWatching } from './serve/announcement.ts'
import { endingLine, failServed, storeOf } from './serve/ending.ts'
import { isGivenTeam, keepTeamGoing } from './serve/team.ts'
import { obeyTerminal } from './serve/terminal.ts'
import { modelUse, usageLines } from './text/model-use.ts'
import { scorecardLines } from './text/scorecard.ts'
import { teamLines, teamOutcome } from './text/team.ts'

interface Flags extends HostFlags {
  readonly host: string
  readonly port: number
  readonly allowHost?: readonly string[]
  readonly allowOrigin?: readonly string[]
}

/** `end` is called when the command has no more to serve. */
function start(world: WorldDefinition, options: HostOptions, flags: Flags, end: () => void): Promise<Server> {
  return serve(world, {
    ...options,
    host: flags.host,
    port: flags.port,
    allowHosts: flags.allowHost,
    allowOrigins: flags.allowOrigin,
    token: process.env.TICKWORLD_TOKEN || undefined,
    operatorToken: process.env.TICKWORLD_OPERATOR_TOKEN || undefined,
    onError: error => warn(`a request failed: ${messageOf(error)}`),
    onEnd(error): void {
      if (error !== undefined) failServed(error, 'serve', options, flags)
      // A world that has merely stopped can still be observed, and reset.
      if (error !== undefined || storeOf(options) || flags.ticks !== undefined) end()
    },
  })
}

function summarise({ simulation }: Server, options: HostOptions, flags: Flags, isTeamShown: boolean): void {
  const failed = process.exitCode === 1
  if (!failed) for (const warning of simulation.warnings()) warn(warning)
  if (flags.json) return
  if (options.asker && flags.model !== 'rules') print(usageLines(modelUse(options.asker)))
  if (failed) return
  print([
    ...scorecardLines(scorecardOf(simulation.world)),
    ...(isTeamShown ? [] : teamLines(teamOutcome(simulation.world))),
    '',
    endingLine(simulation, options),
  ])
}

/** `tickworld serve`. */
export function runServe(name: string | undefined, flags: Flags): Promise<void> {
  return withHostOptions(name, flags, (world, options) =>
    withInterruption(async ({ signal, arm }) => {
      const over = new AbortController()
      const stop = AbortSignal.any([signal, over.signal])
      const drivesTeam = await isGivenTeam(world, options)
      const server = await start(world, options, flags, () => over.abort())
      arm()
      const { url, token, operatorToken, viewer, status } = server
      if (flags.json) printJson({ url, token, operatorToken, viewer, pace: status.pace })
      else if (world.law === undefined) announceWatching(server)
      else announce(server)
      warnIfExposed(flags.host)
      if (process.stdin.isTTY && !flags.json) void obeyTerminal(server, stop)
      if (drivesTeam) {
        await keepTeamGoing(server, stop, Boolean(flags.players))
        if (!flags.json) print(teamLines(teamOutcome(server.simulation.world)))
      }
      if (!stop.aborted) await once(stop, 'abort')
      await server.close()
      summarise(server, options, flags, drivesTeam)
    }),
  )
}

import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { platformOf } from '../../systems/services/kit/actions.ts'
import { scorecardOf } from '../../systems/services/scorecard/card.ts'
import type { Inspection } from '../client/client.ts'
import type { Interviewed, Status } from '../client/protocol.ts'
import { Halt } from '../mind/halt.ts'
import { warn } from '../node/terminal.ts'
import { type Server, serve } from '../serve/serve.ts'
import { messageOf } from '../sim/errors.ts'
import { type HostFlags, withHostOptions } from './flags/host.ts'
import { keepTeamGoing, teamLines, teamOutcome } from './models/team.ts'
import { fail, note, print, printJson, table } from './output.ts'
import { howToResume } from './running/drive.ts'
import { warnIfExposed } from './running/exposure.ts'
import { withInterruption } from './running/interruption.ts'
import { commandFrom, TYPED_COMMANDS } from './serve/operator-line.ts'
import { answerText } from './text/answers.ts'
import { modelUse, usageLines } from './text/model-use.ts'
import { scorecardLines } from './text/scorecard.ts'

interface Flags extends HostFlags {
  readonly host: string
  readonly port: number
  readonly allowHost?: readonly string[]
  readonly allowOrigin?: readonly string[]
}

function paceText({ pace, ticksPerSecond, paused }: Status): string {
  const text = {
    'real-time': `in real time, at ${ticksPerSecond} ticks a second`,
    lockstep: 'in lockstep',
    'on-demand': 'on demand',
  }[pace]
  return paused ? `${text}, paused` : text
}

function printScore({ scorecard }: Inspection): void {
  print(scorecard ? scorecardLines(scorecard) : ['This world has no services, and so no scorecard'])
}

async function obey(server: Server, line: string): Promise<void> {
  const command = commandFrom(line)
  const result = (await server.operate(command)) as { token?: string }
  if (command.command === 'interview') print([answerText(result as Interviewed)])
  else if (line.trim() === 'score') printScore(result as Inspection)
  else if (command.command === 'inspect' || command.command === 'input') printJson(result)
  else print([result.token ?? `tick ${server.status.tick}, ${paceText(server.status)}`])
}

/** Lets whoever is at the terminal be the operator. */
async function obeyTerminal(server: Server, signal: AbortSignal): Promise<void> {
  for await (const line of createInterface({ input: process.stdin, terminal: false, signal })) {
    if (line.trim() === '') continue
    obey(server, line).catch(error => warn(messageOf(error)))
  }
}

function announceWatching({ url, operatorToken, viewer }: Server, status: Status): void {
  print([
    `Serving ${status.world} ${paceText(status)}. It has no law, so no agent can join, and it can only be watched`,
    '',
    ...table([
      ['WebSocket', `${url.replace('http', 'ws')}/ws`],
      ['HTTP', `${url}/api/v1`],
      ['Operator token', operatorToken],
      ['Viewer', viewer],
    ]),
  ])
}

/** Where a vendor's own client is to be pointed, in a world of services. */
function vendorLines({ url, simulation }: Server): string[] {
  const packs = platformOf(simulation.world)?.packs.filter(({ http }) => http) ?? []
  if (packs.length === 0) return []
  const names = packs.flatMap(({ name, http }) => (http?.apart ? [] : name))
  return [
    "For a vendor's client, with the agent token as its key:",
    ...(names.length > 0 ? [`  ${url} (or /services/NAME there), for ${names.join(', ')}`] : []),
    ...packs.flatMap(({ name, http }) => (http?.apart ? `  ${url}/services/${name}, for ${name}` : [])),
    '',
  ]
}

function announce(server: Server, status: Status): void {
  const { url, token, operatorToken, viewer } = server
  const name = JSON.stringify(status.world)
  const entry = JSON.stringify({ type: 'http', url: `${url}/mcp`, headers: { Authorization: `Bearer ${token}` } })
  print([
    `Serving ${status.world} ${paceText(status)}`,
    '',
    ...table([
      ['WebSocket', `${url.replace('http', 'ws')}/ws`],
      ['MCP', `${url}/mcp`],
      ['HTTP', `${url}/api/v1`],
      ['Agent token', token],
      ['Operator token', operatorToken],
      ['Viewer', viewer],
    ]),
    '',
    'For an MCP client:',
    `  {"mcpServers":{${name}:${entry}}}`,
    '',
    ...vendorLines(server),
    'To play from another terminal:',
    `  tickworld join ${url} --token ${token}`,
  ])
}

/** `tickworld serve`. */
export async function runServe(name: string | undefined, flags: Flags): Promise<void> {
  if (flags.estimate && name !== undefined) return (await import('./run.ts')).runWorld(name, flags)
  await withHostOptions(name, flags, (world, options) =>
    withInterruption(async ({ signal, arm }) => {
      const over = new AbortController()
      const location = (options.resume ?? options.record?.store)?.location
      const server = await serve(world, {
        ...options,
        host: flags.host,
        port: flags.port,
        allowHosts: flags.allowHost,
        allowOrigins: flags.allowOrigin,
        token: process.env.TICKWORLD_TOKEN || undefined,
        operatorToken: process.env.TICKWORLD_OPERATOR_TOKEN || undefined,
        onError: error => warn(`a request failed: ${messageOf(error)}`),
        onEnd(error): void {
          if (error !== undefined) fail(error)
          if (error instanceof Halt && location) note(howToResume(location, flags, 'serve --resume'))
          // A world that has merely stopped can still be observed, and reset.
          if (error !== undefined || location || flags.ticks !== undefined) over.abort()
        },
      })
      arm()
      const stop = AbortSignal.any([signal, over.signal])
      const { url, token, operatorToken, viewer, status } = server
      if (flags.json) printJson({ url, token, operatorToken, viewer, pace: status.pace })
      else if (world.law === undefined) announceWatching(server, status)
      else announce(server, status)
      warnIfExposed(flags.host)
      if (process.stdin.isTTY && !flags.json) {
        print(['', `Type: ${TYPED_COMMANDS}. Ctrl-C ends.`])
        void obeyTerminal(server, stop)
      }
      if (flags.internal !== undefined) {
        await keepTeamGoing(server, stop, Boolean(flags.players))
        if (!flags.json) print(teamLines(teamOutcome(server.simulation.world)))
      }
      if (!stop.aborted) await once(stop, 'abort')
      await server.close()
      if (process.exitCode !== 1) for (const warning of server.simulation.warnings()) warn(warning)
      if (options.asker && flags.model !== 'rules' && !flags.json) print(usageLines(modelUse(options.asker)))
      if (flags.json || process.exitCode === 1) return
      const recorded = location ? `, recorded in ${location}` : ''
      print(scorecardLines(scorecardOf(server.simulation.world)))
      if (flags.internal === undefined) print(teamLines(teamOutcome(server.simulation.world)))
      print(['', `Ended at tick ${server.simulation.tick} with hash ${server.simulation.hash()}${recorded}`])
    }),
  )
}

// What `serve` prints as it starts.

import { platformOf } from '../../../systems/services/kit/actions.ts'
import type { Status } from '../../client/protocol.ts'
import type { Server } from '../../serve/serve.ts'
import { ownCommand, print, table } from '../output.ts'

export function paceText({ pace, ticksPerSecond, paused }: Status): string {
  const text = {
    'real-time': `in real time, at ${ticksPerSecond} ticks a second`,
    lockstep: 'in lockstep',
    'on-demand': 'on demand',
  }[pace]
  return paused ? `${text}, paused` : text
}

export function announceWatching({ url, operatorToken, viewer, status }: Server): void {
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

export function announce(server: Server): void {
  const { url, token, operatorToken, viewer, status } = server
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
    `  ${ownCommand()} join ${url} --token ${token}`,
  ])
}

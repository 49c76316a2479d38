import { once } from 'node:events'
import { type AddressInfo, createConnection, createServer, type Socket } from 'node:net'
import { action, defineWorld, grid, law, Position, resource, type WorldDefinition } from 'tickworld'
import { type Client, type ClientEvents, type ConnectOptions, connect } from 'tickworld/client'
import type { ServeOptions } from 'tickworld/node'
import { builtInActions, navigation, perception, physics } from 'tickworld/systems'
import { onTestFinished } from 'vitest'
import * as z from 'zod'
import { served as serving } from '../server/yard.ts'

export const Notes = resource('Notes', { all: [] as string[] })

const note = action('note', {
  description: 'Write something down.',
  input: z.object({ what: z.any() }),
  handler: (world, { actor, input }) => world.resource(Notes).all.push(`${actor.name} ${input.what}`),
})

/** Has no space, so it is served on demand. */
export const desk = defineWorld({
  name: 'desk',
  components: [Notes],
  law: law({
    actions: [note, ...builtInActions(['observe', 'send', 'wait'])],
    roles: { clerk: { read: 'all', write: 'all' }, guest: { read: 'all', write: ['wait'], welcome: 'Just look.' } },
    assignRole: () => 'clerk',
    inbox: 1000,
  }),
})

/** Joiners stand at 2, 2, with a wall to their north. */
export const yard = defineWorld({
  name: 'yard',
  space: grid({ width: 12, height: 6, walls: new Uint8Array(72).map((_, cell) => Number(cell === 14)) }),
  law: law({
    actions: builtInActions(['observe', 'move', 'go_to', 'say']),
    onJoin: (world, { id }) => world.set(id, Position({ x: 2.5, y: 2.5 })),
  }),
  setup: world => void world.spawn(Position({ x: 9.25, y: 4.5 })),
  systems: [navigation(), physics(), perception({ radius: 3 })],
})

/** Serves a world at its own pace, with a way to connect to it. */
export async function served(world: WorldDefinition, options: ServeOptions = {}) {
  const server = await serving({ pace: undefined, ...options }, world)
  const client = async (more: Partial<ConnectOptions> & { url?: string } = {}) => {
    const connected = await connect(more.url ?? server.url, { token: server.token, ...more })
    onTestFinished(() => connected.close())
    return connected
  }
  return { server, client }
}

export function next<Type extends keyof ClientEvents>(client: Client, type: Type) {
  return new Promise<ClientEvents[Type]>(resolve => client.on(type, resolve))
}

export function all<Type extends keyof ClientEvents>(client: Client, type: Type) {
  const events: ClientEvents[Type][] = []
  client.on(type, event => events.push(event))
  return events
}

/** Stands between a client and a server on the loopback, and breaks what passes. */
export async function proxyTo(url: string) {
  const sockets = new Set<Socket>()
  const proxy = {
    url: '',
    connections: 0,
    /** Turns new connections away. */
    down: false,
    /** How many bytes a new connection may carry, in both directions together. */
    allowance: () => Infinity,
    /** Loses all that the server sends on the connections that are open now, and tells neither side. */
    deafen: () => sockets.forEach(socket => void deaf.add(socket)),
    cut: () => sockets.forEach(socket => void socket.destroy()),
  }
  const deaf = new WeakSet<Socket>()
  const server = createServer({ noDelay: true }, near => {
    proxy.connections++
    if (proxy.down) return void near.destroy()
    const far = createConnection({ host: '127.0.0.1', port: Number(new URL(url).port), noDelay: true })
    let left = proxy.allowance()
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from)
      from.on('error', () => {})
      from.on('close', () => {
        sockets.delete(from)
        to.end()
      })
      from.on('data', bytes => {
        if (left <= 0 || (from === far && deaf.has(far))) return
        to.write(bytes.subarray(0, left))
        left -= bytes.length
        if (left <= 0) from.destroy()
      })
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    proxy.cut()
    server.close()
  })
  proxy.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return proxy
}

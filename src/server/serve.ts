// Puts a world on the network.

import * as z from 'zod'
import { Command, type Invitation, PACES, type Status } from '../client/protocol.ts'
import type { Asker } from '../mind/ask.ts'
import type { DriverOptions } from '../mind/driver.ts'
import { Runner } from '../runner/runner.ts'
import type { RecordingOptions } from '../runs/record.ts'
import type { Recording } from '../runs/recording.ts'
import type { RunStore } from '../runs/store.ts'
import { createSimulation, type SimulationOptions } from '../sim/create.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import { InputError } from '../sim/errors.ts'
import type { Simulation } from '../sim/simulation.ts'
import { checkKeys, validate } from '../sim/validation.ts'
import { Gateway, type Restart } from './gateway/gateway.ts'
import { Limits } from './limits.ts'
import { Network, openPort } from './port.ts'
import { socketEndpoint } from './socket/endpoint.ts'
import { viewerEndpoint, viewerLink } from './viewer.ts'

const Settings = z.object({
  /** By default the world's own, or else real time if it has a space, and on demand if it has none. */
  pace: z.enum(PACES).optional(),
  ticksPerSecond: z.number().min(0.001).default(10),
  /** In lockstep, how long a tick waits for slow agents. */
  deadlineMs: z.number().min(0).default(30_000),
  paused: z.boolean().default(false),
  /** No tick runs until this many have asked to join. */
  players: z.int().min(0).default(0),
  /** The tick at which the run ends. By default it goes on until the world stops. */
  ticks: z.int().min(0).optional(),
  limits: Limits.prefault({}),
})

const OPTION_KEYS = [
  'seed params assets capacity memory threads record resume asker onCall onEnd onError',
  ...Object.keys({ ...Settings.shape, ...Network.shape }),
].join(' ')

export interface HostOptions extends SimulationOptions, z.input<typeof Settings> {
  readonly record?: Omit<RecordingOptions, 'ticks'> & { readonly store: RunStore }
  /** Takes up this stored run where it broke off, and goes on recording it. */
  readonly resume?: RunStore
  /** Answers the world's requests for thought, and interviews. Without it they are rule-based. */
  readonly asker?: Asker
  readonly onCall?: DriverOptions['onCall']
  /** Hears that a run is over: with the error, if the world failed. The server stays up. */
  readonly onEnd?: (error?: unknown) => void
  /** Hears of a fault in handling a request, of which the caller is told nothing. By default it is logged. */
  readonly onError?: (error: unknown) => void
}

export interface ServeOptions extends HostOptions, z.input<typeof Network> {}

export interface Server {
  /** Such as `http://127.0.0.1:7717`. */
  readonly url: string
  /** For agents. */
  readonly token: string
  readonly operatorToken: string
  /** Opens the viewer as the operator. */
  readonly viewer: string
  /** Read it between ticks, and change it only through `operate`. A reset replaces it. */
  readonly simulation: Simulation
  readonly status: Status
  /** Makes another token. */
  invite(invitation: Invitation, token?: string): string
  /** Does what the operator can. */
  operate(command: Command): Promise<unknown>
  /** Ends the run at a tick, and any recording with it. */
  close(): Promise<void>
}

async function resumed(world: WorldDefinition, store: RunStore, options: HostOptions): Promise<Recording> {
  const { ticks, capacity, memory, threads } = options
  const stray = (['seed', 'params', 'assets', 'record'] as const).find(key => options[key] !== undefined)
  if (stray) throw new InputError(`the option ${stray} is for a new run, and cannot go with resume`)
  return (await import('../runs/resume.ts')).resume(world, store, { ticks, capacity, memory, threads })
}

/** Starts a world behind a gateway, with no network. */
export async function host(world: WorldDefinition, options: HostOptions): Promise<Gateway> {
  const { seed, params, assets, capacity, memory, threads, record, asker, onCall, onEnd = (): void => {} } = options
  const {
    pace,
    ticks: asked = Infinity,
    ...settings
  } = validate(Settings, { ...options, pace: options.pace ?? world.pace }, 'bad option')
  const creation = { seed, params, assets, capacity, memory, threads }
  const create = async (changes: Restart): Promise<Runner> =>
    new Runner(
      await createSimulation(world, {
        ...creation,
        seed: changes.seed ?? seed,
        params: { ...params, ...changes.params },
      }),
    )
  const recorded = async ({ store, ...recording }: NonNullable<typeof record>): Promise<Recording> =>
    (await import('../runs/record.ts')).record(world, store, { ...creation, ...recording, ticks: asked })
  const recording = options.resume ? await resumed(world, options.resume, options) : record && (await recorded(record))
  const ticks = recording?.until ?? asked
  const runner = recording ?? (await create({}))
  const usual = runner.simulation.world.space === 'none' ? 'on-demand' : 'real-time'
  const driver = asker && (await import('../mind/driver.ts'))
  const withMinds = (minded: Runner): Runner => {
    if (asker) driver?.driveMinds(minded, asker, { realTime: (pace ?? usual) === 'real-time', until: ticks, onCall })
    return minded
  }
  try {
    withMinds(runner)
  } catch (error) {
    await runner.close()
    throw error
  }
  return new Gateway(world, runner, {
    ...settings,
    pace: pace ?? usual,
    ticks,
    resumed: options.resume !== undefined,
    restart: recording ? undefined : changes => create(changes).then(withMinds),
    recording,
    asker,
    onEnd,
  })
}

/** Serves a world over WebSocket, MCP and HTTP, and to the viewer. */
export async function serve(world: WorldDefinition, options: ServeOptions = {}): Promise<Server> {
  checkKeys("serve's options", options, OPTION_KEYS)
  const network = validate(Network, options, 'bad option')
  const report = options.onError ?? console.error
  const { httpEndpoint } = await import('./http/endpoint.ts')
  // The port comes first, so that a busy one leaves no recording behind.
  const port = await openPort(network)
  let gateway: Gateway | undefined
  try {
    const started = await host(world, options)
    gateway = started
    const token = started.invite({}, network.token)
    const operatorToken = started.invite({ rights: 'operator' }, network.operatorToken)
    port.offer({
      requests: httpEndpoint(started, port.allowed, report),
      sockets: { ws: socketEndpoint(started, report), view: viewerEndpoint(started, report) },
      limits: started.limits,
      report,
    })
    let closing: Promise<void> | undefined
    const close = async (): Promise<void> => {
      try {
        await started.close()
      } finally {
        await port.close()
      }
    }
    return {
      url: port.url,
      token,
      operatorToken,
      viewer: viewerLink(port.url, operatorToken),
      get simulation(): Simulation {
        return started.stage.simulation
      },
      get status(): Status {
        return started.status
      },
      invite: (invitation, given) => started.invite(invitation, given),
      operate: async command =>
        started.operate({ rights: 'operator', revoked: false }, validate(Command, command, 'bad command')),
      close: () => (closing ??= close()),
    }
  } catch (error) {
    await gateway?.close()
    await port.close()
    throw error
  }
}

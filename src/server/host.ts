// Starts a world behind a gateway, with no network.

import * as z from 'zod'
import { PACES } from '../client/protocol.ts'
import type { Asker } from '../mind/ask.ts'
import type { DriverOptions } from '../mind/driver.ts'
import { Runner } from '../runner/runner.ts'
import type { RecordingOptions } from '../runs/record.ts'
import type { Recording } from '../runs/recording.ts'
import type { RunStore } from '../runs/store.ts'
import { createSimulation, type SimulationOptions } from '../sim/create.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import { InputError } from '../sim/errors.ts'
import { validate } from '../sim/validation.ts'
import { Gateway, type Restart } from './gateway/gateway.ts'
import { Limits } from './limits.ts'

export const HostSettings = z.object({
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

export interface HostOptions extends SimulationOptions, z.input<typeof HostSettings> {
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

async function resumed(world: WorldDefinition, store: RunStore, options: HostOptions): Promise<Recording> {
  const { ticks, capacity, memory, threads } = options
  const stray = (['seed', 'params', 'assets', 'record'] as const).find(key => options[key] !== undefined)
  if (stray) throw new InputError(`the option ${stray} is for a new run, and cannot go with resume`)
  return (await import('../runs/resume.ts')).resume(world, store, { ticks, capacity, memory, threads })
}

export async function host(world: WorldDefinition, options: HostOptions): Promise<Gateway> {
  const { seed, params, assets, capacity, memory, threads, record, asker, onCall, onEnd = (): void => {} } = options
  const {
    pace,
    ticks: asked = Infinity,
    ...settings
  } = validate(HostSettings, { ...options, pace: options.pace ?? world.pace }, 'bad option')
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

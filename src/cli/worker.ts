import { machineOf } from '../batch/pool/pool.ts'
import { Connections } from '../batch/queue/connection.ts'
import { type WorkerEvent, work } from '../batch/queue/worker.ts'
import { quote } from '../formats/problems.ts'
import { plural } from '../formats/words.ts'
import { findWorld, type WorldSource } from '../node/load/world-source.ts'
import { InputError } from '../sim/errors.ts'
import { print, printJson } from './output.ts'
import { withInterruption } from './running/interruption.ts'

interface Flags {
  readonly queue: string
  readonly workers?: number
  readonly threads?: number
  readonly memory?: number
  readonly lease: number
  readonly json?: boolean
}

async function ownWorlds(names: readonly string[]): Promise<Map<string, WorldSource>> {
  const worlds = new Map<string, WorldSource>()
  for (const given of names) {
    const source = await findWorld(given)
    const { name } = await source.load()
    if (worlds.has(name)) throw new InputError(`two of the worlds are named ${name}; expected one`)
    worlds.set(name, source)
  }
  return worlds
}

function eventText(event: WorkerEvent): string {
  const batch = `a batch of ${quote(event.world)}`
  if (event.event === 'refused') return `Refused ${batch}: ${event.reason}`
  return event.event === 'joined' ? `Joined ${batch}` : `Left ${batch} after ${plural(event.trials, 'trial')}`
}

/** `tickworld worker`. */
export async function runWorker(names: readonly string[], flags: Flags): Promise<void> {
  if (flags.lease < 1 || flags.lease > 86_400)
    throw new InputError(`--lease is ${flags.lease}; expected from 1 to 86,400 seconds`)
  const machine = machineOf(flags)
  const worlds = await ownWorlds(names)
  const connections = await Connections.to(flags.queue)
  const { address } = connections
  const onEvent = (event: WorkerEvent): void => (flags.json ? printJson(event) : print([eventText(event)]))
  try {
    await withInterruption(({ signal, arm }) => {
      arm()
      if (flags.json)
        printJson({ event: 'ready', queue: address, workers: machine.workers, worlds: [...worlds.keys()] })
      else
        print([
          `Waiting for batches at ${address}, with ${plural(machine.workers, 'worker')}. Ctrl-C gives its trials back`,
        ])
      return work(connections, { machine, worlds, leaseMs: Math.round(1000 * flags.lease), signal, onEvent })
    })
  } finally {
    connections.close()
  }
}

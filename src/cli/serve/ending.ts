// What `serve` and `mcp` say when their run is over.

import { Halt } from '../../mind/halt.ts'
import type { RunStore } from '../../runs/store.ts'
import type { HostOptions } from '../../server/host.ts'
import type { Simulation } from '../../sim/simulation.ts'
import type { MindFlags } from '../flags/model.ts'
import { fail, note } from '../output.ts'
import { howToResume } from '../running/drive.ts'

/** Where the run is recorded, if it is. */
export function storeOf({ resume, record }: HostOptions): RunStore | undefined {
  return resume ?? record?.store
}

export function failServed(error: unknown, command: string, options: HostOptions, flags: MindFlags): void {
  const store = storeOf(options)
  fail(error)
  if (error instanceof Halt && store) note(howToResume(store.location, flags, `${command} --resume`))
}

export function endingLine(simulation: Simulation, options: HostOptions): string {
  const store = storeOf(options)
  return `Ended at tick ${simulation.tick} with hash ${simulation.hash()}${store ? `, recorded in ${store.location}` : ''}`
}

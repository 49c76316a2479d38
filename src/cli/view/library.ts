// The worlds and runs that `tickworld view` can open: those built in, and those in the current folder.

import { existsSync } from 'node:fs'
import { quote } from '../../formats/problems.ts'
import { readOptions, type WorldFlags } from '../../node/load/world-options.ts'
import { builtInWorlds, findWorld, originOf } from '../../node/load/world-source.ts'
import { listRuns, openStore } from '../../node/stores/open.ts'
import { workerThreads } from '../../node/threads.ts'

import type { RunStore } from '../../runs/store.ts'

import { InputError } from '../../sim/errors.ts'
import type { Library, OpenedRun, Subject } from '../../viewer/host/library.ts'
import type { Catalogue } from '../../viewer/protocol.ts'
import { type MindFlags, mayThink } from '../flags/model.ts'
import { mindsFor, optionsOfRun } from '../models/minds.ts'
import { type RecordedWorldFlags, recordedWorld } from '../running/recorded-world.ts'
import { worldsHere } from './world-search.ts'

/** Safe as a file's name on any system, and as a word of a command. */
const RUN_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .()+,=@-]{0,79}$/u

/** `isNamed` on the command line, where a model's flag that is of no use is a mistake. */
export async function loadWorld(name: string, flags: WorldFlags & MindFlags, isNamed = true): Promise<Subject> {
  const source = await findWorld(name)
  const world = await source.load()
  const options = await readOptions(world, flags)
  const minds = isNamed || mayThink(world) ? await mindsFor(world, () => options, flags) : undefined
  return { world, options, minds, origin: originOf(source), ticks: flags.ticks }
}

/** Only its forks and interviews need a model, so it has none unless the flags ask for one. */
export async function loadRun(location: string, flags: RecordedWorldFlags & MindFlags): Promise<OpenedRun> {
  const store = await openStore(location)
  try {
    const { world, origin, changed } = await recordedWorld(store, flags)
    const asksForModel = (flags.model ?? flags.config ?? flags.env) !== undefined
    const minds = mayThink(world)
      ? await mindsFor(world, () => optionsOfRun(world, store), asksForModel ? flags : { model: 'rules' })
      : undefined
    const warnings = Object.values(changed).flatMap(change => (change ? `${change}, so it may not replay` : []))
    return { world, store, origin, minds, warnings, options: { threads: workerThreads(flags.threads ?? 1) } }
  } catch (error) {
    await store.close()
    throw error
  }
}

async function worlds(): Promise<Catalogue['worlds']> {
  const builtIn = (await builtInWorlds()).map(({ name, description }) => ({ name, description, builtIn: true }))
  // A built-in name wins, as on the command line.
  const own = worldsHere().map(name => (builtIn.some(world => world.name === name) ? `./${name}` : name))
  return [...own.map(name => ({ name, builtIn: false })), ...builtIn]
}

/** The newest first. */
async function runs(): Promise<Catalogue['runs']> {
  const readable = (await listRuns('.')).flatMap(run => ('info' in run ? run : []))
  return readable
    .map(({ location, info: { world, seed, tick, created } }) => ({ name: location, world, seed, tick, created }))
    .sort((a, b) => b.created.localeCompare(a.created))
}

function checkListed(kind: string, name: string, listed: readonly { readonly name: string }[]): void {
  if (!listed.some(entry => entry.name === name)) throw new InputError(`the catalogue has no ${kind} ${quote(name)}`)
}

async function newRun(given: string): Promise<RunStore> {
  const name = `${given.trim().replace(/\.run$/i, '')}.run`
  if (!RUN_NAME.test(name))
    throw new InputError(`${quote(given)} cannot name a run; use up to 76 letters, digits, spaces, "_", "-" and "."`)
  if (existsSync(name)) throw new InputError(`${name} already exists; choose another name`)
  return openStore(name)
}

/** `flags` are those that suit any world. */
export function libraryHere(flags: MindFlags & { readonly threads?: number }): Library {
  return {
    catalogue: async () => ({ worlds: await worlds(), runs: await runs() }),
    async world(name): Promise<Subject> {
      checkListed('world', name, await worlds())
      return loadWorld(name, flags, false)
    },
    async run(name): Promise<OpenedRun> {
      checkListed('run', name, await runs())
      return loadRun(name, flags)
    },
    newRun,
  }
}

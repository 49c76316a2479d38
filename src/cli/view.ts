import { once } from 'node:events'
import { isBuiltIn } from '../node/load/code-digest.ts'
import type { WorldFlags } from '../node/load/world-options.ts'
import { openStore } from '../node/stores/open.ts'
import { postgresUrl } from '../node/stores/postgres-url.ts'
import { looksLikeRun } from '../node/stores/sqlite-header.ts'
import { warn } from '../node/terminal.ts'
import { InputError, messageOf } from '../sim/errors.ts'
import type { Studio } from '../viewer/host/studio.ts'
import { view } from '../viewer/host/view.ts'
import type { MindFlags } from './flags/model.ts'
import { firstGiven, SET_UP_FLAGS } from './flags/names.ts'
import { checkRecordFlags, type RecordFlags, recordingOptions } from './flags/record.ts'
import { print, printJson } from './output.ts'
import { warnIfExposed } from './running/exposure.ts'
import { withInterruption } from './running/interruption.ts'
import { openInBrowser } from './view/browser.ts'
import { libraryHere, loadRun, loadWorld } from './view/library.ts'

interface Flags extends WorldFlags, RecordFlags, MindFlags {
  readonly world?: string
  readonly speed?: number
  readonly host: string
  readonly port: number
  readonly allowHost?: readonly string[]
  readonly open: boolean
}

const FOR_A_WORLD = [...SET_UP_FLAGS, 'ticks', 'record'] as const

/** One that is missing or damaged is still taken for a run by its name, so that the complaint is about a run. */
function isRun(name: string): boolean {
  return !isBuiltIn(name) && (/\.run$/i.test(name) || postgresUrl(name) !== undefined || looksLikeRun(name))
}

function checkFlags(name: string | undefined, flags: Flags): void {
  checkRecordFlags(flags)
  const kind = name === undefined ? 'none' : isRun(name) ? 'run' : 'world'
  const stray = firstGiven(flags, FOR_A_WORLD)
  if (stray && kind !== 'world')
    throw new InputError(`${stray} is for a world, but ${kind === 'run' ? 'this is a run' : 'none is named'}`)
  if (flags.world !== undefined && kind !== 'run') throw new InputError('--world is for a run, but none is named')
}

async function openNamed(studio: Studio, name: string, flags: Flags): Promise<void> {
  if (isRun(name)) {
    const run = await loadRun(name, flags)
    for (const warning of run.warnings ?? []) warn(warning)
    // Its location holds no password.
    return studio.open(run.store.location, async () => run)
  }
  if (flags.record === undefined) return studio.open(name, () => loadWorld(name, flags))
  // A recorded world is never restarted, and one that does not load must leave no run behind.
  const subject = await loadWorld(name, flags)
  return studio.open(name, async () => subject, { ...recordingOptions(flags), store: await openStore(flags.record) })
}

/** `tickworld view`. */
export async function runView(name: string | undefined, flags: Flags): Promise<void> {
  checkFlags(name, flags)
  const general = Object.entries(flags).filter(([flag]) => ![...FOR_A_WORLD, 'world'].includes(flag))
  const viewer = await view({
    library: libraryHere(Object.fromEntries(general)),
    ticksPerSecond: flags.speed,
    host: flags.host,
    port: flags.port,
    allowHosts: flags.allowHost,
    token: process.env.TICKWORLD_OPERATOR_TOKEN || undefined,
    onError: error => warn(`the viewer failed: ${messageOf(error)}`),
  })
  await withInterruption(async ({ signal, arm }) => {
    const over = new AbortController()
    try {
      // Before set-up, which has begun a temporary run that a plain kill would leave behind.
      arm()
      if (name !== undefined) await openNamed(viewer.studio, name, flags)
      if (signal.aborted) return
      const { url, token, link, studio } = viewer
      const subject = studio.tracks[0]?.name ?? 'the worlds and runs of this folder'
      if (flags.json) printJson({ url, operatorToken: token, viewer: link })
      else print([`Viewing ${subject} at`, '', `  ${link}`, '', 'Ctrl-C ends.'])
      warnIfExposed(flags.host)
      if (flags.open && process.stdout.isTTY && !flags.json) openInBrowser(link)
      // A terminal that is closed must leave no temporary run behind.
      await Promise.race([once(signal, 'abort'), once(process, 'SIGHUP', over)])
    } finally {
      over.abort()
      await viewer.close()
    }
  })
}

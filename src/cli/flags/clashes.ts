// The files that `report` and `interview` write. None may replace a run, or anything that the command reads.

import { identity, refuseOverwritingInput } from '../../node/load/text-file.ts'
import { looksLikeRun } from '../../node/stores/sqlite-header.ts'
import { InputError } from '../../sim/errors.ts'

/** Call it before the run is opened, since looking into a database's file would end this process's locks on it. */
export function refuseClashes(run: string, outputs: Readonly<Record<string, string | undefined>>): void {
  const flags = new Map<string, string>()
  for (const [flag, path] of Object.entries(outputs)) {
    if (path === undefined) continue
    const target = identity(path)
    if (target === identity(run) || looksLikeRun(path))
      throw new InputError(`${flag} would overwrite the run ${path}; choose another name`)
    if (flags.has(target)) throw new InputError(`${flags.get(target)} and ${flag} name the same file; expected two`)
    flags.set(target, flag)
    refuseOverwritingInput(flag, path)
  }
}

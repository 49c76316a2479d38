// Where `tickworld profile` saves, and what it then says.

import { join } from 'node:path'
import { packOf } from '../../../systems/services/profiles/pack.ts'
import type { Profile } from '../../../systems/services/profiles/schema.ts'
import { plural, shellWord } from '../../formats/words.ts'
import { PROFILES_FOLDER } from '../../node/load/profiles.ts'
import { checkOutput, type DraftFlags } from '../authoring/drafting.ts'
import { countsOf } from '../list/services.ts'
import { print, printJson } from '../output.ts'
import type { ModelUse } from '../text/model-use.ts'

export interface ProfileFlags extends DraftFlags {
  readonly name?: string
}

export function outputFor(service: string, flags: ProfileFlags): string {
  const file = flags.out ?? join(PROFILES_FOLDER, `${service}.yaml`)
  checkOutput(file, flags)
  return file
}

/** `more` is for `--json`, and `lines` for a person. */
export function reportSaved(
  file: string,
  profile: Profile,
  flags: ProfileFlags,
  more: { readonly notes: readonly string[] } | { readonly tries: number; readonly models: ModelUse },
  lines: readonly string[],
): void {
  const pack = packOf(profile)
  const counts = countsOf({ pack, profile })
  const lacking = counts.unsupported > 0 ? `, and ${counts.unsupported} unsupported` : ''
  if (flags.json) printJson({ ok: true, file, service: pack.name, fidelity: pack.fidelity, ...counts, ...more })
  else
    print([
      `Wrote ${file}: ${pack.name}, ${pack.fidelity}, with ${plural(counts.operations, 'operation')}${lacking}`,
      ...lines,
      `  See them with: tickworld show service ${shellWord(file)}`,
    ])
}

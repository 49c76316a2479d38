// Tells Volnix's files from ours. It imports no pack, since every file passes through it.

import { isRecord } from '../../../systems/common/data.ts'
import { shellWord } from '../words.ts'
import type { Source } from '../world-file/source.ts'

type Data = Readonly<Record<string, unknown>>

/** Its keys are under `world`, though Volnix also takes them at the top. */
export function isVolnix({ world, services }: Data): boolean {
  if (isRecord(world)) return true
  if (!isRecord(services) || 'packs' in services) return false
  const providers = Object.values(services).map(spec => (isRecord(spec) ? spec.provider : spec))
  return providers.some(spec => typeof spec === 'string' && /^(verified|profiled)\//.test(spec))
}

/** For files that go with a world, and are easily given in its place. */
export function refuseCompanion(data: Data, source: Source): void {
  const { agents, mission, compiler } = data
  if (Array.isArray(agents) && agents.some(agent => isRecord(agent) && 'role' in agent && !('profile' in agent))) {
    const [what, flag] = mission === undefined ? ['a list of outside agents', '--agents'] : ['a team', '--internal']
    source.refuse(
      [],
      `this is ${what}, not a world; use it as in "tickworld serve WORLD ${flag} ${shellWord(source.name)}"`,
    )
  }
  if (compiler !== undefined && Object.keys(data).length === 1)
    source.refuse([], "these are Volnix's compiler settings, not a world; put them in the world's file, beside `world`")
}

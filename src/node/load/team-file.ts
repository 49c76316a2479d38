// Reads a team, or a list of outside agents, so that a complaint names the line.

import { StepError } from '../../../systems/services/kit/steps.ts'
import { Agents, Team } from '../../../systems/services/teams/settings.ts'
import { within } from '../../formats/problems.ts'
import { readDocument } from '../../formats/world-file/document.ts'
import { Source } from '../../formats/world-file/source.ts'
import { acceptAssets } from '../../sim/assets.ts'
import type { WorldDefinition } from '../../sim/index.ts'
import { Params } from '../../sim/params.ts'
import { readWorldText } from './world-file.ts'

const SCHEMAS = { team: Team, agents: Agents }

/** The three kinds of file sit side by side, and are easily given in each other's place. */
function checkKind(name: string, data: object, source: Source): void {
  if ('world' in data || 'services' in data)
    source.refuse([], 'this is a world; expected a file with a list of `agents`')
  if (name === 'agents' && 'mission' in data)
    source.refuse(['mission'], 'this is a team, which --internal takes; --agents lists those who join from outside')
}

/** Only the world's law can tell whether a file's services and actions exist. Any other fault will show in the run. */
function checkNames(world: WorldDefinition, assets: Record<string, unknown>, sources: Map<unknown, Source>): void {
  try {
    const { law } = world
    if (typeof law === 'function') law(new Params(world, {}).current, acceptAssets(world.assets ?? {}, assets))
  } catch (error) {
    if (error instanceof StepError) sources.get(error.path[0])?.refuse(error.path.slice(1), error.fault)
  }
}

/** `files` are by the names of their assets, and `others` are the world's other assets. */
export function readTeamFiles(
  world: WorldDefinition,
  files: ReadonlyMap<string, string>,
  others: Readonly<Record<string, unknown>>,
): Record<string, unknown> {
  const assets = { ...others }
  const sources = new Map<string, Source>()
  for (const [name, path] of files) {
    const text = readWorldText(path)
    const root = within(path, () => readDocument(text, /\.json$/i.test(path)))
    const source = new Source(path, root, true)
    checkKind(name, Object(root.value), source)
    assets[name] = source.validate(SCHEMAS[name as keyof typeof SCHEMAS], root.value)
    sources.set(name, source)
  }
  checkNames(world, assets, sources)
  return assets
}

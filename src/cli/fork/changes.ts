// Turns the flags of `fork` into inputs.

import { parseInput } from '../../formats/input-lines.ts'
import { quote, within } from '../../formats/problems.ts'
import { type Pairs, parameter, readAs } from '../../node/load/world-options.ts'
import { openFor } from '../../runs/playback.ts'
import type { RunStore } from '../../runs/store.ts'
import { acceptAssets } from '../../sim/assets.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import { InputError } from '../../sim/errors.ts'
import { PolicyChange } from '../../sim/law/policies.ts'
import { Params } from '../../sim/params.ts'
import type { QueuedInput } from '../../sim/tick.ts'
import { unknownName } from '../../sim/validation.ts'

export interface ChangeFlags {
  readonly at: number
  readonly set?: Pairs
  readonly policy?: Pairs
  readonly ungoverned?: boolean
  readonly input?: readonly string[]
}

function paramChange(world: WorldDefinition, [name, text]: Pairs[number]): QueuedInput {
  const value = parameter(world, name, text)
  const { live = [] } = world
  if (live.includes(name)) return { type: 'param', name, value }
  const others = live.length > 0 ? `it can change: ${live.join(', ')}` : `${world.name} declares none as live`
  throw new InputError(`parameter ${name} is read only at set-up, so a fork cannot change it; ${others}`)
}

/** One input for each policy, since a new one needs all its fields at once. */
function policyChanges(pairs: Pairs): Map<string, Record<string, unknown>> {
  const { name: _, ...fields } = PolicyChange.shape
  const changes = new Map<string, Record<string, unknown>>()
  for (const [key, text] of pairs) {
    const [, name, field] = /^(.+)\.([^.]+)$/s.exec(key) ?? []
    if (name === undefined) throw new InputError(`--policy was given ${quote(key)}; expected NAME.FIELD=VALUE`)
    if (!Object.hasOwn(fields, field)) throw unknownName('field of a policy', field, Object.keys(fields))
    const schema = fields[field as keyof typeof fields]
    // A list of names is also valid as one name, which is how it would be read.
    const value = field === 'on' || field === 'roles' ? text.split(',') : readAs(schema, `policy ${key}`, text)
    changes.set(name, { ...changes.get(name), [field]: value })
  }
  return changes
}

/** The world's own, and those that inputs had added by the tick. */
async function policyNames(world: WorldDefinition, parent: RunStore, to: number): Promise<string[]> {
  const { info, assets } = await openFor(world, parent)
  const law =
    typeof world.law === 'function'
      ? world.law(new Params(world, info.givenParams).current, acceptAssets(world.assets ?? {}, assets))
      : world.law
  const names = new Set(law?.settings.policies?.map(({ name }) => name))
  for await (const page of parent.read('inputs', { to }))
    for (const { input } of page) if (input.type === 'policy') names.add(String(input.name))
  return [...names]
}

async function lawChanges(world: WorldDefinition, parent: RunStore, flags: ChangeFlags): Promise<QueuedInput[]> {
  const { policy = [], ungoverned } = flags
  if (!world.law && (ungoverned || policy.length > 0))
    throw new InputError(`${world.name} has no law, so --${ungoverned ? 'ungoverned' : 'policy'} has nothing to change`)
  const known = policy.length > 0 ? await policyNames(world, parent, flags.at) : []
  const inputs = Array.from(policyChanges(policy), ([name, fields]): QueuedInput => {
    // A misspelt name would otherwise add a policy that binds every action.
    if (known.includes(name) || 'on' in fields || 'when' in fields) return { type: 'policy', name, ...fields }
    throw new InputError(`${unknownName('policy', name, known).message}. To add one, give its effect, and on or when`)
  })
  return ungoverned ? [...inputs, { type: 'govern', governed: false }] : inputs
}

export async function readChanges(
  world: WorldDefinition,
  parent: RunStore,
  flags: ChangeFlags,
): Promise<QueuedInput[]> {
  return [
    ...(flags.set ?? []).map(pair => paramChange(world, pair)),
    ...(await lawChanges(world, parent, flags)),
    ...(flags.input ?? []).map(text => within('--input', () => parseInput(text))),
  ]
}

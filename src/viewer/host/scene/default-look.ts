// A look for whatever a world leaves unsaid, made from what it holds.

import * as builtIn from '../../../../systems/index.ts'
import { NAMED_COLOURS } from '../../../formats/look/colours.ts'
import type { Contents } from '../../../formats/look/contents.ts'
import { MAX_RULES } from '../../../formats/look/schema.ts'
import type { NumericComponent } from '../../../sim/ecs/component.ts'
import * as core from '../../../sim/index.ts'
import type { EntityLook, Look } from '../../../sim/look.ts'
import { compareText } from '../../../sim/plain.ts'

/** Those that tell one group from another. */
export const PALETTE = Object.keys(NAMED_COLOURS).slice(0, 9)

const LAYER_COLOURS = ['green', 'orange', 'purple', 'teal']
const LAYERS_ON = 2
const MAX_GROUPS = 8
/** Enough entities to judge a field by. */
const SAMPLE = 2000
const BUILT_IN = new Set<unknown>([...Object.values(core), ...Object.values(builtIn)])

/** The world's own, by name. A dot marks a part of something built in. */
function ownComponents(contents: Contents): NumericComponent[] {
  const networks = contents.networks()
  return contents
    .all('numeric')
    .filter(item => !BUILT_IN.has(item) && !item.name.includes('.') && !networks.includes(item.name))
    .sort((a, b) => compareText(a.name, b.name))
}

function sampleOf({ world }: Contents, component: NumericComponent, field: string): number[] {
  const ids = world.query(component)
  const column = world.columns(component)[field]
  const count = Math.min(SAMPLE, ids.length)
  // A stride that is no whole number, so that alternating groups are both met.
  return Array.from(
    { length: count },
    (_, n) => column[ids[count < ids.length ? Math.floor(((n * 0.618034) % 1) * ids.length) : n]],
  )
}

/** Groups in a small whole number, or else a ramp over the first amount that is not a direction. */
function byField(contents: Contents, own: readonly NumericComponent[]): EntityLook[] {
  const fields = own.flatMap(component =>
    Object.entries(component.fields).map(([field, type]) => ({ component, field, type })),
  )
  for (const { component, field, type } of fields) {
    const groups = type.endsWith('8') ? new Set(sampleOf(contents, component, field)).size : 0
    if (groups > 0 && groups <= MAX_GROUPS) return [{ by: `${component.name}.${field}` }]
  }
  for (const { component, field, type } of fields) {
    const values = type[0] === 'f' && !/^[dv]?[xy]$|[XY]$/.test(field) ? sampleOf(contents, component, field) : []
    const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)]
    if (values.length > 0) return [{ by: `${component.name}.${field}`, range: [low, high] }]
  }
  return []
}

function defaultEntities(contents: Contents): EntityLook[] {
  const { world } = contents
  const own = ownComponents(contents)
  const roles = contents.find('law.Actor', 'document') ? Object.keys(world.law.roles) : []
  const tags = own.filter(({ fields }) => Object.keys(fields).length === 0)
  const fields = byField(contents, own)
  // A lone tag says less than a field does.
  const tagged = tags.length > 1 || fields.length === 0 ? tags : []
  const groups = [...tagged.map(({ name }) => ({ has: name })), ...roles.map(role => ({ role }))]
    .slice(0, MAX_RULES)
    .map((rule, index) => ({ ...rule, colour: PALETTE[(index + fields.length) % PALETTE.length] }))
  const count = (rule: EntityLook): number => (rule.has ? world.query(contents.component(`${rule.has}`)).length : 0)
  // The rarest first, or a tag that all have would hide the rest.
  return [...groups.sort((a, b) => count(a) - count(b)), ...fields]
}

export function withDefaults(look: Look, contents: Contents): Required<Pick<Look, 'entities' | 'layers' | 'networks'>> {
  const layers = contents
    .all('layer')
    .map(({ name }, index) => [
      name,
      { colour: LAYER_COLOURS[index % LAYER_COLOURS.length], hidden: index >= LAYERS_ON },
    ])
  return {
    entities: look.entities ?? defaultEntities(contents),
    layers: look.layers ?? Object.fromEntries(layers),
    networks: look.networks ?? Object.fromEntries(contents.networks().map(name => [name, {}])),
  }
}

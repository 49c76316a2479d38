// Checks a world's look against one of its simulations, and keeps the parts that are sound.

import type { WorldDefinition } from '../../sim/definition.ts'
import { InputError } from '../../sim/errors.ts'
import type { EntityLook, Look } from '../../sim/look.ts'
import type { Simulation } from '../../sim/simulation.ts'
import { unknownName } from '../../sim/validation.ts'
import { examine, type Path } from '../world-file/issues.ts'
import { keyText } from '../world-file/source.ts'
import { Contents } from './contents.ts'
import { lastName, namesPlace } from './place-names.ts'
import { LookData } from './schema.ts'

interface Vetted {
  readonly look: Look
  readonly problems: readonly string[]
}

const MAX_PROBLEMS = 10

function located(path: Path, problem: string): string {
  return `${keyText(['look', ...path])}: ${problem}`
}

export function headingFields(heading: NonNullable<EntityLook['heading']>): readonly [string, string] {
  return typeof heading === 'string' ? [`${heading}.x`, `${heading}.y`] : heading
}

function pathsOf({ by, heading }: EntityLook): string[] {
  return [...(by === undefined ? [] : [by]), ...(heading ? headingFields(heading) : [])]
}

function checkRule(contents: Contents, rule: EntityLook): void {
  const { has = [], role, body } = rule
  for (const name of [has].flat()) contents.component(name)
  if (role !== undefined) contents.world.law.actors(role)
  for (const path of pathsOf(rule)) contents.value(path)
  if (body === undefined) return
  contents.list(body)
  if (contents.world.space !== 'grid') throw new InputError('only a world with a grid has bodies')
}

/** A pattern may fit nothing, so that one look can serve several maps. */
function checkPlace({ world }: Contents, pattern: string): void {
  const addresses =
    world.space === 'grid' ? world.grid.places.addresses : world.space === 'graph' ? world.graph.places : []
  if (pattern.includes('*') || addresses.some(address => namesPlace(pattern, address))) return
  throw unknownName('place', pattern, pattern.includes(':') ? addresses : [...new Set(addresses.map(lastName))])
}

export function vetLook(definition: WorldDefinition, simulation: Simulation): Vetted {
  const examined = examine(LookData, definition.look ?? {})
  if ('faults' in examined)
    return {
      look: {},
      problems: examined.faults.slice(0, MAX_PROBLEMS).map(fault => located(fault.path, fault.problem)),
    }

  const contents = new Contents(definition, simulation)
  const problems: string[] = []
  const passes = (path: Path, check: () => unknown): boolean => {
    try {
      check()
      return true
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      problems.push(located(path, error.message))
      return false
    }
  }
  const sound = <Item>(
    key: string,
    named: Record<string, Item> | undefined,
    check: (name: string) => unknown,
  ): Record<string, Item> | undefined =>
    named && Object.fromEntries(Object.entries(named).filter(([name]) => passes([key], () => check(name))))

  const isDrawable = (rule: EntityLook, index: number): boolean => {
    if (!passes(['entities', index], () => checkRule(contents, rule))) return false
    // The rule stays, since a document may gain the key later.
    for (const path of pathsOf(rule)) passes(['entities', index], () => contents.checkPath(path))
    return true
  }

  const { entities, layers, networks, places } = examined.data
  const look = {
    ...examined.data,
    entities: entities?.filter(isDrawable),
    layers: sound('layers', layers, name => contents.layer(name)),
    networks: sound('networks', networks, name => contents.checkNetwork(name)),
    places: sound('places', places, name => checkPlace(contents, name)),
  }
  return { look, problems: problems.slice(0, MAX_PROBLEMS) }
}

// A world file's text, read as far as can be with no knowledge of services.

import type * as z from 'zod'
import type { WorldDefinition } from '../../sim/index.ts'
import { quote, within } from '../problems.ts'
import { isVolnix, refuseCompanion } from '../volnix/recognise.ts'
import { defineFromFile } from './define.ts'
import { readDocument } from './document.ts'
import { examine, withoutBlankSections } from './issues.ts'
import { fromMiniverse, isMiniverse } from './miniverse/translate.ts'
import { withParameters } from './references.ts'
import { type Clock, Heading, WorldFile } from './schema.ts'
import { SERVICE_HEADING, type ServingOf } from './serving.ts'
import { Source } from './source.ts'
import { TAKEN } from './state.ts'
import { TOWN_CLOCK } from './town.ts'

export interface WorldFileOptions {
  /** The file's path, for messages and for finding its map. One that ends in `.json` must be JSON. */
  readonly name?: string
  /** Over the file's own. A Miniverse scenario does not say how long a tick is. */
  readonly clock?: z.input<typeof Clock>
  /** Hears of what was kept but is not used. */
  onWarning?(message: string): void
}

type Data = Readonly<Record<string, unknown>>

function checkNamesAreFree({ variables, attributes, actors = [], joiners }: WorldFile, source: Source): void {
  const lists = [
    { owner: 'state', path: ['variables'], declared: variables },
    { owner: 'actor', path: ['attributes'], declared: attributes },
    { owner: 'actor', path: ['joiners', 'attributes'], declared: joiners?.attributes },
    ...actors.map((actor, index) => ({
      owner: 'actor',
      path: ['actors', index, 'attributes'],
      declared: actor.attributes,
    })),
  ]
  for (const { owner, path, declared = {} } of lists) {
    const name = TAKEN[owner as 'state'].find(name => Object.hasOwn(declared, name))
    if (name) source.refuse([...path, name], `${owner}.${name} is taken; choose another name`)
  }
}

function fromOwnFormat(
  { data: written, source }: Written,
  options: WorldFileOptions,
  servingOf?: ServingOf,
): WorldDefinition {
  const data = withoutBlankSections(WorldFile, written)
  const keys = examine(WorldFile, Object.fromEntries(Object.keys(data).map(key => [key, undefined])))
  const [stray] = 'faults' in keys ? keys.faults.filter(({ stray }) => stray) : []
  if (stray) source.refuse(stray.path, stray.problem)

  const fixed = Object.fromEntries(Object.keys(Heading.shape).map(key => [key, data[key]]))
  const heading = source.validate(Heading, withParameters(fixed, {}, [], source))
  const settle = (values: Data, live: readonly string[]): WorldFile => {
    const file = source.validate(WorldFile, withParameters(data, values, live, source))
    checkNamesAreFree(file, source)
    return file
  }
  const usual: Partial<Heading> = data.town ? { clock: TOWN_CLOCK } : data.services ? SERVICE_HEADING : {}
  const { ticks = usual.ticks } = heading
  const clock = { ...usual.clock, ...heading.clock, ...options.clock }
  return defineFromFile({ ...heading, ticks, clock }, settle, source, { servingOf, onWarning: options.onWarning })
}

export interface Written {
  readonly data: Data
  readonly source: Source
}

export function readWorldFile(file: string | object, name = 'world file'): Written {
  const isText = typeof file === 'string'
  const root = within(name, () => readDocument(isText ? file : JSON.stringify(file), !isText || /\.json$/i.test(name)))
  const source: Source = new Source(name, root, isText)
  if (!root.children || Array.isArray(root.value))
    source.refuse([], `found ${quote(root.value ?? undefined)}; expected keys such as name, actors and actions`)
  return { data: root.value as Data, source }
}

/** Whether only `parseWorldFile`, which brings every pack with it, can define it. */
export function needsServices({ data }: Written): boolean {
  return Object.hasOwn(data, 'services') || isVolnix(data)
}

export function defineWritten(written: Written, options: WorldFileOptions, servingOf?: ServingOf): WorldDefinition {
  const { data, source } = written
  if (!isMiniverse(data)) {
    refuseCompanion(data, source)
    return fromOwnFormat(written, options, servingOf)
  }
  const { world, source: scenario } = fromMiniverse(data, source, options.onWarning ?? (() => {}))
  return defineFromFile({ ...world, clock: { ...world.clock, ...options.clock } }, () => world, scenario)
}

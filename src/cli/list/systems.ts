// `list systems` and `show system`.

import * as z from 'zod'
import { SYSTEMS } from '../../formats/world-file/systems.ts'
import { InputError, unknownName } from '../../sim/index.ts'
import { print, printJson, section, table } from '../output.ts'
import { fieldRows, inputSchema, type Schema } from '../text/schemas.ts'

interface Listing {
  readonly name: string
  readonly description: string
  readonly space: string
  readonly options: Schema
  /** How a world file asks for it, or null if it cannot. */
  readonly inFile: string | null
}

/** Those that take code or another section of a file, and so are not among its `systems`. */
const OTHERS = [
  {
    name: 'behaviours',
    description: "Gives each scripted actor a turn of its role's machine",
    space: 'any',
    inFile: 'behaviours',
  },
  { name: 'requests', description: 'Tells askers how their requests came out', space: 'any', inFile: 'requests' },
  { name: 'diffusion', description: 'Spreads and decays a field', space: 'grid', inFile: null },
]

function listings(): Listing[] {
  return [
    ...Object.entries(SYSTEMS).map(([name, { description, space, options }]) => ({
      name,
      description,
      space,
      options: inputSchema(options),
      inFile: 'systems',
    })),
    ...OTHERS.map(other => ({ ...other, options: inputSchema(z.object({})) })),
  ]
}

export function printSystems(stray: string | undefined, flags: { json?: boolean }): void {
  if (stray !== undefined) throw new InputError(`"list systems" takes nothing more; try "show system ${stray}"`)
  const systems = listings()
  if (flags.json) printJson({ systems })
  else
    print(
      table([['system', 'space', ''], ...systems.map(({ name, space, description }) => [name, space, description])]),
    )
}

export function printSystem(name: string, flags: { json?: boolean }): void {
  const systems = listings()
  const system = systems.find(other => other.name === name)
  if (!system)
    throw unknownName(
      'system',
      name,
      systems.map(other => other.name),
    )
  const { description, space, options, inFile } = system

  const usage = inFile === 'systems' ? `systems: [${name}]` : inFile ? `the key ${inFile}` : 'not available'
  if (flags.json) printJson(system)
  else
    print([
      `${name}: ${description}`,
      ...table([
        ['space', space],
        ['in TypeScript', `${name}(), from tickworld/systems`],
        ['in a world file', usage],
      ]),
      ...section('Options', fieldRows(options)),
    ])
}

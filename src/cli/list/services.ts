// `list services` and `show service`.

import { statSync } from 'node:fs'
import { catalogue } from '../../../systems/services/catalogue.ts'
import type { Pack } from '../../../systems/services/kit/pack.ts'
import { packOf } from '../../../systems/services/profiles/pack.ts'
import type { Profile } from '../../../systems/services/profiles/schema.ts'
import { isProfileFile, PROFILES_FOLDER, profileFiles, readProfile } from '../../node/load/profiles.ts'
import { warn } from '../../node/terminal.ts'
import { InputError } from '../../sim/errors.ts'
import { unknownName } from '../../sim/validation.ts'
import { print, printJson, section, table } from '../output.ts'
import { inputSchema } from '../text/schemas.ts'

const [LONGEST_SUMMARY, LONGEST_CALL] = [80, 72]

interface Flags {
  readonly json?: boolean
}

/** A built-in service has only its pack. */
interface Found {
  readonly pack: Pack
  readonly file?: string
  readonly profile?: Profile
  readonly notes?: readonly string[]
}

function fromFile(file: string): Found {
  const notes: string[] = []
  const profile = readProfile(file, { onWarning: note => notes.push(note) })
  return { pack: packOf(profile), file, profile, notes }
}

/** One bad file does not hide the others. */
function fromFolder(folder: string): { found: Found[]; problems: string[] } {
  const problems: string[] = []
  const found = profileFiles(folder).flatMap(file => {
    try {
      return fromFile(file)
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      problems.push(error.message)
      return []
    }
  })
  return { found, problems }
}

/** Of the operations that actors are offered. */
export function countsOf({ pack, profile }: Found): { operations: number; unsupported: number } {
  const offered = Object.values(pack.operations).filter(({ backstage }) => !backstage).length
  const unsupported = Object.values(profile?.operations ?? {}).filter(
    ({ unsupported }) => unsupported !== undefined,
  ).length
  return { operations: offered - unsupported, unsupported }
}

function headingOf({ pack, file }: Found): Pick<Pack, 'name' | 'fidelity' | 'description'> & { file: string | null } {
  return { name: pack.name, fidelity: pack.fidelity, description: pack.description, file: file ?? null }
}

function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 3).replace(/(?<= )\S*$/, '')}...` : text
}

export function printServices(where: string | undefined, flags: Flags): void {
  const isFile = where !== undefined && !statSync(where, { throwIfNoEntry: false })?.isDirectory()
  if (isFile && !isProfileFile(where))
    throw new InputError(
      `${where} is neither a folder nor a YAML or JSON file; for one service, use "show service NAME"`,
    )
  const { found, problems } = isFile ? { found: [fromFile(where)], problems: [] } : fromFolder(where ?? PROFILES_FOLDER)
  const services = [...catalogue.map(pack => ({ pack })), ...found].map(one => ({
    ...headingOf(one),
    ...countsOf(one),
  }))
  for (const problem of problems) warn(problem)
  if (problems.length > 0) process.exitCode = 1
  const rows = services.map(({ name, fidelity = '', operations, unsupported, description, file }) => [
    name,
    fidelity,
    unsupported > 0 ? `${operations} of ${operations + unsupported}` : String(operations),
    `${shortened(description.replace(/\s+/g, ' '), LONGEST_SUMMARY)}${file ? ` (${file})` : ''}`,
  ])
  if (flags.json) printJson({ services, problems })
  else print(table([['service', 'label', 'operations'], ...rows], 'llr'))
}

function serviceCalled(name: string): Found {
  if (isProfileFile(name)) return fromFile(name)
  const builtIn = catalogue.find(pack => pack.name === name)
  if (builtIn) return { pack: builtIn }
  const { found, problems } = fromFolder(PROFILES_FOLDER)
  const own = found.find(({ pack }) => pack.name === name)
  if (own) return own
  for (const problem of problems) warn(problem)
  const known = [...catalogue, ...found.map(({ pack }) => pack)].map(pack => pack.name)
  throw new InputError(`${unknownName('service', name, known).message}. "tickworld profile" can write a new one`)
}

export function printService(called: string, flags: Flags): void {
  const found = serviceCalled(called)
  const { pack, profile, file, notes = [] } = found
  const records = pack.records.map(({ name, settings }) => ({ name, states: settings.states ?? null }))
  const operations = Object.entries(pack.operations).map(([key, { description, access, http, backstage, input }]) => ({
    name: `${pack.name}_${key}`,
    description,
    access,
    // The router is given an ending such as `.json` as a segment of its own.
    routes: (http?.at ?? []).map(route => (profile ? route.replace(/\/~(?=[.:][^/]*$)/, '') : route)),
    backstage: backstage === true,
    unsupported: profile?.operations?.[key]?.unsupported ?? null,
    input: inputSchema(input),
  }))
  const call = ({ name, input }: (typeof operations)[number]): string =>
    `${shortened(`${name}(${Object.keys(input.properties ?? {}).join(', ')}`, LONGEST_CALL)})`

  const working = operations.filter(({ backstage, unsupported }) => !backstage && unsupported === null)
  if (flags.json) printJson({ ...headingOf(found), records, operations, notes })
  else
    print([
      `${pack.name} (${[pack.fidelity, file].filter(Boolean).join(', from ')}): ${pack.description}`,
      ...section(
        'Records',
        records.map(({ name, states }) => [
          name,
          states ? `${states.field}: ${Object.keys(states.moves).join(', ')}` : '',
        ]),
      ),
      ...section(
        'Operations',
        working.map(operation => [call(operation), operation.routes[0] ?? '']),
      ),
      ...section(
        'For seeds and events only',
        operations.flatMap(operation => (operation.backstage ? [[call(operation)]] : [])),
      ),
      ...section(
        'Unsupported',
        operations.flatMap(({ name, routes, unsupported }) =>
          unsupported === null ? [] : [[name, routes[0] ?? '', unsupported]],
        ),
      ),
      ...section(
        'Simplified',
        notes.flatMap(note => (note.includes(': unsupported: ') ? [] : [[note]])),
      ),
    ])
}

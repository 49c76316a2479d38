import { MachineError } from '../../../systems/behaviour/machine-error.ts'
import { isRecord } from '../../../systems/common/data.ts'
import { packOf } from '../../../systems/services/profiles/pack.ts'
import { Profile, ServiceName } from '../../../systems/services/profiles/schema.ts'
import { InputError } from '../../sim/errors.ts'
import { printable, quote, validate, within } from '../problems.ts'
import { parseJson } from '../text.ts'
import { plural } from '../words.ts'
import { readDocument, type Spot } from '../world-file/document.ts'
import { type Path, withoutBlankSections } from '../world-file/issues.ts'
import { MAX_WORLD_FILE_BYTES } from '../world-file/limits.ts'
import { Source } from '../world-file/source.ts'
import { Document } from './openapi/document.ts'
import { inferProfile } from './openapi/infer.ts'

/** YAML is read some thirty times more slowly than JSON. */
const MAX_YAML_BYTES = 4 * 2 ** 20
export const MAX_PROFILE_BYTES = 16 * 2 ** 20
/** Each costs a check of the whole profile. */
const MOST_EXCUSED = 20

export interface ProfileOptions {
  /** The file's path, for messages. One that ends in `.json` must be JSON. */
  readonly name?: string
  /** The service's name, in place of the profile's own or one made from a document's title. */
  readonly service?: string
  /** Hears of each part of an OpenAPI document that the service will not have. */
  onWarning?(message: string): void
}

function faultIn(profile: Profile): MachineError | undefined {
  try {
    packOf(profile)
    return undefined
  } catch (error) {
    if (error instanceof MachineError) return error
    throw error
  }
}

function written(source: Source, path: Path, data: object, { service }: ProfileOptions): Profile {
  const profile = source.validate(
    Profile,
    { ...withoutBlankSections(Profile, data), ...(service && { service }) },
    path,
  )
  const fault = faultIn(profile)
  return fault ? source.refuse([...path, ...fault.path], fault.fault) : profile
}

/** An operation that comes out unsound is marked as unsupported, so that it does not spoil the rest. */
function inferred(source: Source, path: Path, data: Record<string, unknown>, options: ProfileOptions): Profile {
  const document = new Document(data, (at, problem) => source.refuse([...path, ...at], problem))
  const { profile, notes } = inferProfile(document, options.service)
  // Its faults are in no line of the document.
  const unwritten = new Source(`${source.name}: the profile inferred from it`, unplaced(profile), false)
  const checked = unwritten.validate(Profile, profile)
  const excused: string[] = []
  for (let fault = faultIn(checked); fault; fault = faultIn(checked)) {
    const [section, name] = fault.path
    const operations = checked.operations ?? {}
    if (section !== 'operations' || excused.length >= MOST_EXCUSED) return unwritten.refuse(fault.path, fault.fault)
    const { description, http, unsupported } = operations[name]
    operations[name] = { ...(description && { description }), unsupported: fault.fault, http: !unsupported && http }
    excused.push(`${http}: unsupported: ${fault.fault}`)
  }
  for (const note of [...notes, ...excused]) options.onWarning?.(printable(note))
  return checked
}

function isOpenApi(data: object): boolean {
  return 'openapi' in data || 'swagger' in data
}

function unplaced(value: unknown): Spot {
  return { value, line: 1, height: 0 }
}

/** Large JSON is read without its lines, which is far quicker. Only an OpenAPI document is so large. */
function read(text: string, isJson: boolean): { root: Spot; hasLines: boolean } {
  if (text.length > MAX_PROFILE_BYTES)
    throw new InputError(`the file has ${plural(text.length, 'character')}; expected at most 16 MiB`)
  const data = isJson && text.length > MAX_WORLD_FILE_BYTES ? parseJson(text) : undefined
  if (isRecord(data) && isOpenApi(data)) return { root: unplaced(data), hasLines: false }
  return { root: readDocument(text, isJson, MAX_YAML_BYTES), hasLines: true }
}

/** As `parseProfile`, for the `data` that lies at `path` in a file that has been read. */
export function profileAt(source: Source, path: Path, data: unknown, options: ProfileOptions = {}): Profile {
  if (!isRecord(data))
    return source.refuse(path, `found ${quote(data ?? undefined)}; expected a profile or an OpenAPI document`)
  if (options.service !== undefined) within(`the service's name`, () => validate(ServiceName, options.service))
  return (isOpenApi(data) ? inferred : written)(source, path, data, options)
}

/** Reads a service's profile, or infers one from an OpenAPI 3 document. Either is YAML or JSON text, or its data. */
export function parseProfile(file: string | object, options: ProfileOptions = {}): Profile {
  const { name = 'profile' } = options
  const isText = typeof file === 'string'
  const text = isText ? file : JSON.stringify(file)
  const { root, hasLines } = within(name, () => read(text, !isText || /\.json$/i.test(name)))
  return profileAt(new Source(name, root, isText && hasLines), [], root.value, options)
}

import { MachineError } from '../../../systems/behaviour/machine-error.ts'
import { isRecord } from '../../../systems/behaviour/values.ts'
import { packOf } from '../../../systems/services/profiles/pack.ts'
import { Profile } from '../../../systems/services/profiles/schema.ts'
import { quote, within } from '../problems.ts'
import { readDocument } from '../world-file/document.ts'
import type { Path } from '../world-file/issues.ts'
import { Source } from '../world-file/source.ts'

export const MAX_PROFILE_BYTES = 4 * 2 ** 20

export interface ProfileOptions {
  /** The file's path, for messages. One that ends in `.json` must be JSON. */
  readonly name?: string
  /** The service's name, in place of the profile's own or one made from a document's title. */
  readonly service?: string
  /** Hears of each part of an OpenAPI document that the service will not have. */
  onWarning?(message: string): void
}

function written(source: Source, path: Path, data: object, { service }: ProfileOptions): Profile {
  // A section whose contents are all commented out has no value.
  const filled = Object.entries(data).filter(([key, value]) => value !== null || !(key in Profile.shape))
  const profile = source.validate(Profile, { ...Object.fromEntries(filled), ...(service && { service }) }, path)
  try {
    packOf(profile)
  } catch (error) {
    throw error instanceof MachineError ? source.refuse([...path, ...error.path], error.fault) : error
  }
  return profile
}

/** As `parseProfile`, for the `data` that lies at `path` in a file that has been read. */
export function profileAt(source: Source, path: Path, data: unknown, options: ProfileOptions = {}): Profile {
  if (!isRecord(data))
    return source.refuse(path, `found ${quote(data ?? undefined)}; expected a profile or an OpenAPI document`)
  return written(source, path, data, options)
}

/** Reads a service's profile, or infers one from an OpenAPI 3 document. Either is YAML or JSON text, or its data. */
export function parseProfile(file: string | object, options: ProfileOptions = {}): Profile {
  const { name = 'profile' } = options
  const isText = typeof file === 'string'
  const text = isText ? file : JSON.stringify(file)
  const root = within(name, () => readDocument(text, !isText || /\.json$/i.test(name), MAX_PROFILE_BYTES))
  return profileAt(new Source(name, root, isText), [], root.value, options)
}

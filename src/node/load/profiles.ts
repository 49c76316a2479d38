// The profiles that a project keeps.

import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Profile } from '../../../systems/services/profiles/schema.ts'
import { within } from '../../formats/problems.ts'
import { MAX_PROFILE_BYTES, type ProfileOptions, parseProfile } from '../../formats/services/parse-profile.ts'
import { readText } from './text-file.ts'

export const PROFILES_FOLDER = 'services'

export function isProfileFile(path: string): boolean {
  return /\.(ya?ml|json)$/i.test(path)
}

/** None if there is no such folder. A draft that never passed is no profile yet. */
export function profileFiles(folder = PROFILES_FOLDER): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return []
  const names = readdirSync(folder).filter(name => isProfileFile(name) && !/^\.|\.draft(-\d+)?\.\w+$/.test(name))
  return names.sort().map(name => join(folder, name))
}

/** A profile or an OpenAPI document. */
export function readProfile(path: string, options: Omit<ProfileOptions, 'name'> = {}): Profile {
  return parseProfile(
    within(path, () => readText(path, MAX_PROFILE_BYTES)),
    { ...options, name: path },
  )
}

// `tickworld profile`: saves a profile that is inferred from an OpenAPI document, or that a model drafts.

import { join } from 'node:path'
import { Document, isScalar, visit } from 'yaml'
import { packOf } from '../../systems/services/profiles/pack.ts'
import type { Profile } from '../../systems/services/profiles/schema.ts'
import { plural } from '../formats/problems.ts'
import { isProfileFile, PROFILES_FOLDER, readProfile } from '../node/load/profiles.ts'
import { shellWord } from '../node/terminal.ts'
import { InputError } from '../sim/errors.ts'
import { commentOf, textOf } from './authoring/editing.ts'
import { checkOutput, type DraftFlags, saveText } from './drafting.ts'
import { print, printJson } from './output.ts'
import { countsOf } from './services.ts'

const MOST_NOTES_SHOWN = 20
const SHORT_COLLECTION = 80

export interface ProfileFlags extends DraftFlags {
  readonly name?: string
}

export function outputFor(service: string, flags: ProfileFlags): string {
  const file = flags.output ?? join(PROFILES_FOLDER, `${service}.yaml`)
  checkOutput(file, flags)
  return file
}

/** `more` is for `--json`, and `lines` for a person. */
export function reportSaved(file: string, profile: Profile, flags: ProfileFlags, more: object, lines: readonly string[]): void {
  const pack = packOf(profile)
  const counts = countsOf({ pack, profile })
  const lacking = counts.unsupported > 0 ? `, and ${counts.unsupported} unsupported` : ''
  if (flags.json) printJson({ ok: true, file, service: pack.name, fidelity: pack.fidelity, ...counts, ...more })
  else
    print([
      `Wrote ${file}: ${pack.name}, ${pack.fidelity}, with ${plural(counts.operations, 'operation')}${lacking}`,
      ...lines,
      `  See them with: tickworld show service ${shellWord(file)}`,
    ])
}

/** Short lists and objects are on one line, as a person would write them. */
function yamlOf(profile: Profile, heading: string): string {
  const document = new Document(profile, { aliasDuplicateObjects: false })
  visit(document, {
    Seq(_, node): void {
      node.flow = node.items.every(isScalar)
    },
    Map(_, node, path): void {
      const isLeaf = node.items.every(({ value }) => isScalar(value))
      node.flow = path.length > 5 && isLeaf && JSON.stringify(node).length < SHORT_COLLECTION
    },
  })
  document.commentBefore = heading
  return textOf(document)
}

function saveInferred(path: string, flags: ProfileFlags): void {
  if (flags.model !== undefined) throw new InputError('a document needs no model; leave out --model, or give a name in place of the file')
  const notes: string[] = []
  const profile = readProfile(path, { service: flags.name, onWarning: note => notes.push(note) })
  const file = outputFor(profile.service, flags)
  // Each unsupported operation gives its reason where it stands.
  const others = notes.filter(note => !note.includes(': unsupported: ')).map(note => `- ${note}`)
  saveText(file, yamlOf(profile, commentOf(`Made from ${path}.`, ...others)), flags)
  const rest = notes.length > MOST_NOTES_SHOWN ? [`and ${notes.length - MOST_NOTES_SHOWN} more, which are in the file`] : []
  reportSaved(file, profile, flags, { notes }, [...notes.slice(0, MOST_NOTES_SHOWN), ...rest].map(note => `  ${note}`))
}

export async function runProfile(service: string, description: string | undefined, flags: ProfileFlags): Promise<void> {
  if (/^https?:/i.test(service)) throw new InputError('no document is fetched; download it, and give its path')
  if (!isProfileFile(service)) return (await import('./profile-draft.ts')).saveDrafted(service, description, flags)
  if (description !== undefined) throw new InputError("a description is for a model; to name a document's service, use --name")
  saveInferred(service, flags)
}

// `tickworld profile`: saves a profile that is inferred from an OpenAPI document, or that a model drafts.

import { Document, isScalar, visit } from 'yaml'
import type { Profile } from '../../systems/services/profiles/schema.ts'
import { isProfileFile, readProfile } from '../node/load/profiles.ts'
import { InputError } from '../sim/errors.ts'
import { commentOf, textOf } from './authoring/editing.ts'
import { outputFor, type ProfileFlags, reportSaved } from './profile/output.ts'
import { saveFile } from './save.ts'

const MOST_NOTES_SHOWN = 20
const SHORT_COLLECTION = 80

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
  if (flags.model !== undefined)
    throw new InputError('a document needs no model; leave out --model, or give a name in place of the file')
  const notes: string[] = []
  const profile = readProfile(path, { service: flags.name, onWarning: note => notes.push(note) })
  const file = outputFor(profile.service, flags)
  // Each unsupported operation gives its reason where it stands.
  const others = notes.filter(note => !note.includes(': unsupported: ')).map(note => `- ${note}`)
  saveFile(file, yamlOf(profile, commentOf(`Made from ${path}.`, ...others)), flags)
  const rest =
    notes.length > MOST_NOTES_SHOWN ? [`and ${notes.length - MOST_NOTES_SHOWN} more, which are in the file`] : []
  reportSaved(
    file,
    profile,
    flags,
    { notes },
    [...notes.slice(0, MOST_NOTES_SHOWN), ...rest].map(note => `  ${note}`),
  )
}

export async function runProfile(service: string, description: string | undefined, flags: ProfileFlags): Promise<void> {
  if (/^https?:/i.test(service)) throw new InputError('no document is fetched; download it, and give its path')
  if (!isProfileFile(service)) return (await import('./profile/draft.ts')).saveDrafted(service, description, flags)
  if (description !== undefined)
    throw new InputError("a description is for a model; to name a document's service, use --name")
  saveInferred(service, flags)
}

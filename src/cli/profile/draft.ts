// Has a model draft the profile of a service that is not built in.

import { isMap, parseDocument } from 'yaml'

import { catalogue } from '../../../systems/services/catalogue.ts'
import { type Profile, ServiceName } from '../../../systems/services/profiles/schema.ts'
import { validate, within } from '../../formats/problems.ts'
import { parseProfile } from '../../formats/services/parse-profile.ts'

import { InputError } from '../../sim/errors.ts'
import { manual } from '../authoring/briefs.ts'
import { checkDescription, draftingAsker, draftYaml } from '../authoring/drafting.ts'
import { commentOf, textOf } from '../authoring/editing.ts'
import { trial } from '../authoring/trial.ts'
import { saveFile } from '../save.ts'
import { usageLines } from '../text/model-use.ts'
import { outputFor, type ProfileFlags, reportSaved } from './output.ts'

const TASK = 'profile'
const DRAFT = 'draft.yaml'

const SECTIONS = ['A profile', 'Entities', 'Fields', 'Operations', 'References and guards', 'Effects', 'Seeded data']

function promptFor(service: string, description: string | undefined): string {
  return [
    'You write the profile of a simulated service, on which agents will be tested. The manual follows.',
    manual('services/your-own.md', SECTIONS),
    `The service is called ${service}.${description ? ` This is what is wanted of it:\n${JSON.stringify(description)}` : ''}`,
    'If you know it, follow its real records, names, states and paths. Keep to its three to six chief entities, and give it a small seed.',
    `"yaml": the whole profile, with \`service: ${service}\`. It uses only keys that the manual shows, and calls no other service.`,
  ].join('\n\n')
}

/** Whatever the model says of itself, its work is `drafted`. */
function labelled(yaml: string, service: string): string {
  const document = parseDocument(yaml, { merge: true })
  if (!isMap(document.contents) || !document.has('entities'))
    throw new InputError('expected a profile, with `entities`')
  for (const key of ['service', 'fidelity']) document.delete(key)
  document.contents.items.unshift(
    ...Object.entries({ service, fidelity: 'drafted' }).map(([key, value]) => document.createPair(key, value) as never),
  )
  document.commentBefore = commentOf('A model drafted this. Review it, and then remove `fidelity: drafted`.')
  return textOf(document)
}

async function accepted(yaml: string, service: string): Promise<{ text: string; profile: Profile }> {
  // As the model wrote it, so that a complaint has its lines.
  parseProfile(yaml, { name: DRAFT, service })
  const text = labelled(yaml, service)
  const profile = parseProfile(text, { name: DRAFT })
  // An effect acts outside the law, so it is for a person to let one reach another service.
  if (
    Object.values(profile.operations ?? {}).some(({ effects = [] }) => effects.some(effect => effect.do !== undefined))
  )
    throw new InputError('an effect has `do`; call no other service')
  const services = { packs: [{ profile }], population: { customers: 3, staff: 2, public: 2 } }
  await trial(JSON.stringify({ name: 'trial', services }), { name: 'a world with this service', ticks: 1 })
  return { text, profile }
}

export async function saveDrafted(given: string, description: string | undefined, flags: ProfileFlags): Promise<void> {
  const service = within("the service's name", () => validate(ServiceName, given))
  if (flags.name !== undefined)
    throw new InputError(`--name is for an OpenAPI document; this service is named ${service}`)
  if (catalogue.some(({ name }) => name === service))
    throw new InputError(`${service} is built in; "tickworld show service ${service}" describes it`)
  if (description) checkDescription(description)
  const file = outputFor(service, flags)
  const asker = await draftingAsker(TASK, flags)
  const prompt = promptFor(service, description)
  const commission = { task: TASK, prompt, file, accept: (yaml: string) => accepted(yaml, service) }
  const { result, tries, models } = await draftYaml(asker, commission, flags)
  saveFile(file, result.text, flags)
  reportSaved(file, result.profile, flags, { tries, models }, [
    '  A model wrote it. Review it, and then remove `fidelity: drafted`',
    ...usageLines(models),
  ])
}

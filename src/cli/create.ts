import { parseDocument } from 'yaml'
import * as z from 'zod'
import { catalogue } from '../../systems/services/catalogue.ts'
import type { Pack } from '../../systems/services/kit/pack.ts'
import type { Preset } from '../../systems/services/kit/reality.ts'
import { shellWord } from '../formats/words.ts'
import { readWorldFile } from '../formats/world-file/read.ts'
import type { Asker } from '../mind/ask.ts'
import { draft } from '../mind/draft.ts'
import { InputError } from '../sim/errors.ts'
import type { WorldDefinition } from '../sim/index.ts'
import { kindLines, manual, operationLines } from './authoring/briefs.ts'
import {
  checkDescription,
  checkOutput,
  type DraftFlags,
  draftingAsker,
  draftYaml,
  freePath,
} from './authoring/drafting.ts'
import { commentOf, setIn, textOf } from './authoring/editing.ts'
import { trial } from './authoring/trial.ts'
import { ownCommand, print, printJson } from './output.ts'
import { saveFile } from './save.ts'
import { usageLines } from './text/model-use.ts'

interface Flags extends DraftFlags {
  readonly reality?: Preset
}

const TASK = 'create'
const DRAFT = 'draft.yaml'

const WITH_SERVICES = ['', 'Keys', 'People', 'Steps', 'Cases', 'Events', 'Roles', 'Policies', 'Goals']
const WITHOUT_SERVICES = ['', 'Keys', 'Parameters', 'Space', 'Values', 'Actors', 'Actions', 'Events', 'Expressions']

/** First, so that the model need read the operations of these alone. */
async function choosePacks(asker: Asker, description: string, { reality, tries }: Flags): Promise<Pack[]> {
  const names = z.array(z.enum(catalogue.map(({ name }) => name)))
  const chosen = await draft(asker, {
    ...{ task: TASK, tries },
    prompt: [
      `Someone wants this world simulated:\n${JSON.stringify(description)}`,
      `These simulated services exist:\n${catalogue.map(pack => `- ${pack.name}: ${pack.description}`).join('\n')}`,
      `"services": the fewest that it needs, with the nearest in place of any that is missing${reality ? '' : ', or [] if it is not about people who use such services'}.`,
    ].join('\n\n'),
    reply: z.strictObject({ services: reality ? names.min(1) : names }),
    accept: ({ services }) => catalogue.filter(({ name }) => services.includes(name)),
  })
  if (chosen.ok) return chosen.result
  throw new Error(chosen.problem)
}

function promptFor(description: string, packs: readonly Pack[]): string {
  const briefs =
    packs.length === 0
      ? [manual('world-files.md', WITHOUT_SERVICES), 'Give it behaviours, so that it runs by itself, and metrics.']
      : [
          manual('services/world-files.md', WITH_SERVICES),
          `Its packs are ${packs.map(({ name }) => name).join(', ')}. These are their operations:\n${operationLines(packs, 'policies', 'steps')}`,
          `These are their kinds of record: ${kindLines(packs)}`,
          'Give it roles, actors, the policies that are asked for, a seed or cases that leave work to do, and goals for that work.',
        ]
  return [
    'You write a world file for the simulator Tickworld. Its manual follows.',
    ...briefs,
    `This is the world that is wanted:\n${JSON.stringify(description)}`,
    '"yaml": the whole file, with a short `name` in small letters, and a `description`. It names no other file, and uses only keys that the manual shows.',
  ].join('\n\n')
}

/** A model must not have the command, or whoever runs its world, read a file of its choosing. */
function vet({ assets = {} }: WorldDefinition): void {
  if (Object.values(assets).some(({ file, optional }) => file || !optional))
    throw new InputError('it needs another file; write everything in this one')
}

function finished(yaml: string, description: string, { reality }: Flags): string {
  const { data } = readWorldFile(yaml, DRAFT)
  const stray = ['uncompiled', 'world'].find(key => key in data)
  if (stray) throw new InputError(`\`${stray}\` has no place here; use the manual's keys, and leave nothing in English`)
  if (reality && !data.services) throw new InputError('it needs `services`')
  const document = parseDocument(yaml, { merge: true })
  if (reality) setIn(document, ['services', 'reality'], reality)
  const heading = commentOf(`A model wrote this from the description ${JSON.stringify(description)}. Review it.`)
  return `${heading.replace(/^/gm, '#')}\n\n${reality ? textOf(document) : yaml}`
}

/** `tickworld create`. */
export async function runCreate(given: string, flags: Flags): Promise<void> {
  const description = given.trim()
  checkDescription(description)
  if (flags.out !== undefined) checkOutput(flags.out, flags)
  else if (flags.overwrite)
    throw new InputError('--overwrite replaces the file that --out names, but there is no --out')
  const asker = await draftingAsker(TASK, flags)
  const prompt = promptFor(description, await choosePacks(asker, description, flags))
  const accept = async (yaml: string): Promise<{ text: string; name: string }> => {
    const text = finished(yaml, description, flags)
    // As the model wrote it, so that a complaint has its lines.
    const { world } = await trial(yaml, { name: DRAFT, vet })
    if (flags.reality) await trial(text, { name: DRAFT })
    return { text, name: world.name }
  }
  const commission = { task: TASK, prompt, file: flags.out ?? 'world.yaml', accept }
  const {
    result: { text, name },
    tries,
    models,
  } = await draftYaml(asker, commission, flags)
  const file = flags.out ?? freePath(`${name.slice(0, 100)}.yaml`)
  saveFile(file, text, flags)
  if (flags.json) return printJson({ ok: true, file, world: name, tries, models })
  print([
    `Wrote ${file}, which loads, sets up and steps`,
    `  Review it, then: ${ownCommand()} serve ${shellWord(file)}`,
    ...usageLines(models),
  ])
}

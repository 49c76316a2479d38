// What the commands share that have a model write a file.

import { existsSync, statSync } from 'node:fs'
import { extname } from 'node:path'
import * as z from 'zod'
import { plural } from '../../formats/words.ts'
import { type Asker, asker } from '../../mind/ask.ts'
import { widened } from '../../mind/config/room.ts'
import { draft } from '../../mind/draft.ts'
import { refuseOverwritingInput } from '../../node/load/text-file.ts'
import { warn } from '../../node/terminal.ts'
import { InputError } from '../../sim/errors.ts'
import { type ModelFlags, openModels, readConfiguration } from '../models/settings.ts'
import { note, printJson } from '../output.ts'
import { saveFile } from '../save.ts'
import { type ModelUse, modelUse } from '../text/model-use.ts'
import { count } from '../text/numbers.ts'
import { unfenced } from './briefs.ts'

export interface DraftFlags extends ModelFlags {
  readonly out?: string
  readonly overwrite?: boolean
  readonly tries?: number
  readonly json?: boolean
}

const LONGEST_DESCRIPTION = 8000
/** A file is far longer than a thought. */
const ROOM = { prompt: 24_576, reply: 8192, seconds: 600 }

/** The model of one task, which is named as its command is. */
export async function draftingAsker(task: string, flags: ModelFlags): Promise<Asker> {
  const configuration = readConfiguration(flags)
  const route = configuration.tasks.get(task) ?? configuration.route
  const settings =
    route?.location &&
    (await openModels({ ...configuration, route: widened(route, ROOM), tasks: new Map(), embedding: undefined }, {}))
  if (!settings)
    throw new InputError(`${task} needs a model; name one with --model PROVIDER:NAME, or in tickworld.toml`)
  return asker(settings, { warn })
}

/** Call it before the model, whose work would otherwise be for nothing. */
export function checkOutput(path: string, { overwrite }: DraftFlags): void {
  if (!/^\.ya?ml$/i.test(extname(path))) throw new InputError(`${path} is to hold YAML; end its name with .yaml`)
  if (!existsSync(path)) return
  if (statSync(path).isDirectory()) throw new InputError(`${path} is a folder; expected the name of a file`)
  refuseOverwritingInput('--out', path)
  if (!overwrite) throw new InputError(`${path} already exists; choose another --out, or add --overwrite`)
}

/** `NAME.yaml`, or else the first of `NAME-2.yaml`, `NAME-3.yaml` and so on that is free. */
export function freePath(path: string): string {
  const extension = extname(path)
  let free = path
  for (let number = 2; existsSync(free); number++) free = `${path.slice(0, -extension.length)}-${number}${extension}`
  return free
}

export function checkDescription(description: string): void {
  if (description.length === 0 || description.length > LONGEST_DESCRIPTION)
    throw new InputError(
      `the description has ${plural(description.length, 'character')}; expected 1 to ${count(LONGEST_DESCRIPTION)}`,
    )
}

interface YamlCommission<Result> {
  readonly task: string
  readonly prompt: string
  /** Where the file is to go. A draft that never passed is kept beside it. */
  readonly file: string
  /** Throws what is wrong with a draft. */
  accept(yaml: string): Promise<Result>
}

/** Asks for a YAML file until one is accepted. If none is, it fails the command. */
export async function draftYaml<Result>(
  asker: Asker,
  { task, prompt, file, accept }: YamlCommission<Result>,
  flags: DraftFlags,
): Promise<{ result: Result; tries: number; models: ModelUse }> {
  const drafted = await draft(asker, {
    task,
    prompt,
    tries: flags.tries,
    reply: z.strictObject({ yaml: z.string() }),
    accept: ({ yaml }) => accept(unfenced(yaml)),
    onProblem: (problem, tries) => note(`Try ${tries} was refused: ${problem}`),
  })
  const { tries } = drafted
  const models = modelUse(asker)
  if (drafted.ok) return { result: drafted.result, tries, models }

  const { reply, problem, halted } = drafted
  const kept = reply && freePath(file.replace(/\.ya?ml$/i, '.draft$&'))
  if (kept) saveFile(kept, unfenced(reply.yaml))
  if (flags.json) printJson({ ok: false, draft: kept ?? null, problem, tries, models })
  const why = halted ? problem : `no draft passed in ${plural(tries, 'try')}: ${problem}`
  throw new Error(kept ? `${why}. The last draft is in ${kept}` : why)
}

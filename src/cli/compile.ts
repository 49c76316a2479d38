import { basename, dirname, isAbsolute, relative, resolve } from 'node:path'
import { type Document, parseDocument } from 'yaml'
import { quote } from '../formats/problems.ts'
import { withoutByteOrderMark } from '../formats/text.ts'
import { isVolnix } from '../formats/volnix/recognise.ts'
import { fromVolnix } from '../formats/volnix/translate.ts'
import { plural } from '../formats/words.ts'
import { lacksOf } from '../formats/world-file/lacks.ts'
import { parseWorldFile } from '../formats/world-file/parse.ts'
import { readWorldFile } from '../formats/world-file/read.ts'
import { readAssets } from '../node/load/world-options.ts'
import { findWorld } from '../node/load/world-source.ts'
import { warn } from '../node/terminal.ts'
import { InputError } from '../sim/errors.ts'
import { Compilation, type Verdict } from './authoring/compilation.ts'
import { checkOutput, type DraftFlags, draftingAsker } from './authoring/drafting.ts'
import { commentOf, documentFrom } from './authoring/editing.ts'
import { trial } from './authoring/trial.ts'
import { note, print, printJson } from './output.ts'
import { saveFile } from './save.ts'
import { modelUse, usageLines } from './text/model-use.ts'

/** The file in our own format, with whatever comments it has. */
function documentOf(name: string, text: string): Document {
  const written = readWorldFile(text, name)
  if (!isVolnix(written.data))
    return /\.json$/i.test(name)
      ? documentFrom(written.data)
      : parseDocument(withoutByteOrderMark(text), { merge: true })
  const { data, remarks } = fromVolnix(written)
  for (const remark of remarks) warn(remark)
  const origin = `Translated from the Volnix world ${basename(name)}.`
  const warning = data.uncompiled ? "What stands under a quoted sentence is a model's work: review it." : ''
  return Object.assign(documentFrom(data), { commentBefore: commentOf(origin, warning, ...remarks) })
}

/** The files that it names are found from its own folder. */
function relink(document: Document, from: string, to: string): void {
  const packs: unknown[] = document.toJS().services?.packs ?? []
  for (const path of [['map', 'file'], ...packs.map((_, index) => ['services', 'packs', index, 'file'])]) {
    const file = document.getIn(path)
    if (typeof file === 'string' && !isAbsolute(file))
      document.setIn(path, relative(dirname(to), resolve(dirname(from), file)).replaceAll('\\', '/'))
  }
}

function tell({ kind, sentence, compiled, tries, note: why }: Verdict): void {
  const outcome = compiled ? `compiled${tries > 1 ? ` at try ${tries}` : ''}` : 'not compiled'
  note(`${kind} ${quote(sentence)}: ${outcome}${why && `${compiled ? ', with a caveat' : ''}: ${why}`}`)
}

/** `tickworld compile`. */
export async function runCompile(given: string, flags: DraftFlags): Promise<void> {
  const { reference } = await findWorld(given)
  if (reference.kind !== 'file')
    throw new InputError(`${given} has nothing to compile; expected a YAML or JSON world file`)
  const { name, text } = reference
  const world = parseWorldFile(text, { name })
  const sentences = lacksOf(world).length
  if (sentences === 0 && !isVolnix(readWorldFile(text, name).data))
    throw new InputError(`${name} has nothing to compile: it is not Volnix's, and has no \`uncompiled\``)
  const { out: output = name.replace(/\.\w+$/, '.compiled.yaml') } = flags
  const assets = await readAssets(world, {})
  checkOutput(output, flags)
  const asker = sentences > 0 ? await draftingAsker('compile', flags) : undefined
  // A fault of the file's own is no model's to mend, and is told by its own line.
  const tried = await trial(text, { name, assets, ticks: 0, before: Infinity })

  const document = documentOf(name, text)
  relink(document, name, output)
  const compilation = new Compilation(document, tried, { name: output, assets })
  if (asker) await compilation.run(asker, flags.tries, tell)
  const { verdicts, halt } = compilation
  const left = verdicts.filter(({ compiled }) => !compiled).length
  if (halt !== undefined && left === sentences && asker?.usage.replies === 0) throw new Error(halt)
  saveFile(output, compilation.text, flags)

  if (left > 0) process.exitCode = 1
  const models = asker && modelUse(asker)
  if (flags.json) return printJson({ ok: left === 0, file: output, world: world.name, sentences: verdicts, models })
  print([
    `Wrote ${output}${sentences > 0 ? `, with ${sentences - left} of ${plural(sentences, 'sentence')} compiled` : ''}`,
    left > 0
      ? `  The rest are under \`uncompiled\`, each with the reason. Write them by hand, or reword them and compile ${output}.`
      : `  Review it, then use it in place of ${name}.`,
    ...(models ? usageLines(models) : []),
  ])
}

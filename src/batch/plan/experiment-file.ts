import { dirname, isAbsolute, join } from 'node:path'
import { within } from '../../formats/problems.ts'
import { readDocument } from '../../formats/world-file/document.ts'
import { withoutBlankSections } from '../../formats/world-file/issues.ts'
import { Source } from '../../formats/world-file/source.ts'
import { Experiment } from './experiment.ts'

/** Keys that only an experiment has, by which one is known even if its `world` is misspelt or missing. */
const TELLING = ['vary', 'sample', 'seeds']

/**
 * Undefined for a file that is no experiment, and so may be a world. Its paths are from its own folder, and so is its
 * world, unless that `isBuiltIn`.
 */
export function parseExperiment(
  text: string,
  path: string,
  isBuiltIn: (world: string) => boolean,
): Experiment | undefined {
  const root = within(path, () => readDocument(text, /\.json$/i.test(path)))
  const written: Record<string, unknown> = Object(root.value)
  if (typeof written.world !== 'string' && !TELLING.some(key => Object.hasOwn(written, key))) return undefined
  const experiment = new Source(path, root, true).validate(Experiment, withoutBlankSections(Experiment, written))

  const near = (file: string): string => (isAbsolute(file) ? file : join(dirname(path), file.replaceAll('\\', '/')))
  const { world, map, data, inputs, out } = experiment
  return {
    ...experiment,
    // The "./" keeps a folder apart from a built-in world of the same name.
    world: isBuiltIn(world) ? world : near(world).replace(/^[^./\\]+$/, './$&'),
    map: map && near(map),
    data: data && Object.fromEntries(Object.entries(data).map(([name, file]) => [name, near(file)])),
    inputs: inputs && near(inputs),
    out: out && near(out),
  }
}

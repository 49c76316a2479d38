import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, extname, isAbsolute, join, relative, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { shellWord } from '../formats/words.ts'
import { installedFile } from '../installation.ts'
import { InputError } from '../sim/errors.ts'
import { ownCommand, print, printJson, table } from './output.ts'
import { saveFile } from './save.ts'

/** Shipped as TypeScript, for `init` to copy. */
export const STARTER_WORLD = installedFile('src/cli/starter/world.ts')

interface Starter {
  readonly source: string
  /** Of a path that names the world's own file. It implies the first template that has it. */
  readonly extensions: readonly string[]
  readonly name: string
  readonly setting: string
  /** Copied from beside `source`. */
  readonly companions?: readonly string[]
}

const TEMPLATES = {
  code: { source: STARTER_WORLD, extensions: ['.ts'], name: 'foragers', setting: 'foragers=500' },
  file: {
    source: installedFile('src/cli/starter/world.yaml'),
    extensions: ['.yaml', '.yml'],
    name: 'bakery',
    setting: 'bakers=3',
  },
  town: {
    source: installedFile('worlds/town/files/world.yaml'),
    extensions: ['.yaml', '.yml'],
    name: 'town',
    setting: 'speech=false',
    companions: ['map.tmx', 'tiles.png', 'residents.csv'],
  },
} satisfies Record<string, Starter>
type Template = keyof typeof TEMPLATES

/** For an editor. It is relative if the package is installed in the project, so that it holds in a clone. */
function schemaFrom(file: string): string {
  const schema = installedFile('schema/world.schema.json')
  const path = relative(dirname(resolve(file)), schema).replaceAll('\\', '/')
  return !isAbsolute(path) && /^(\.\.\/)*node_modules\//.test(path) ? path : pathToFileURL(schema).href
}

/** `tickworld init`. */
export function runInit(path: string, flags: { json?: boolean; template?: Template }): void {
  const extension = extname(path)
  const implied = (Object.keys(TEMPLATES) as Template[]).find(key => TEMPLATES[key].extensions.includes(extension))
  const chosen = flags.template ?? implied ?? 'code'
  const template: Starter = TEMPLATES[chosen]
  if (implied ? !template.extensions.includes(extension) : extension === '.json')
    throw new InputError(`the template ${chosen} writes a ${template.extensions[0]} file, and not ${path}`)
  const file = implied ? path : join(path, `world${template.extensions[0]}`)
  const name =
    basename(resolve(path), implied && extension)
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[^A-Za-z]+|-+$/g, '') || template.name
  const source = readFileSync(template.source, 'utf8')
    .replace(new RegExp(`name: '?${template.name}'?`), `name: '${name}'`)
    .replace(/\$schema=.*/, () => `$schema=${schemaFrom(file)}`)
  const companions = (template.companions ?? []).map(name => join(dirname(file), name))
  const taken = [file, ...companions].find(path => existsSync(path))
  if (taken) throw new InputError(`${taken} already exists, and is left as it is; name another folder or file`)
  saveFile(file, source)
  for (const path of companions) saveFile(path, readFileSync(join(dirname(template.source), basename(path))))
  if (flags.json) {
    printJson({ world: name, file, ...(companions.length > 0 && { companions }) })
    return
  }
  const typed = shellWord(file)
  print([
    `Wrote ${[file, ...companions].join(', ')}. Next:`,
    ...table([
      [`${ownCommand()} run ${typed}`, '# run it'],
      [`${ownCommand()} run ${typed} --set ${template.setting}`, '# change a parameter'],
      [`${ownCommand()} check ${typed}`, '# check that it replays exactly'],
    ]),
  ])
}

// What the entries declare, as TypeScript sees it.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { API, type Checker, type Symbol as Declared, ModifierFlags, SymbolFlags } from 'typescript/sync'
import { ROOT } from '../cli/support.ts'

const { name, exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))

/** Everything that may follow `import ... from`. */
export const SPECIFIERS: string[] = Object.keys(exports).map(key => name + key.slice(1))

const ENTRIES = Object.values<string | { types: string }>(exports).flatMap((target, index) =>
  typeof target === 'string'
    ? []
    : { entry: SPECIFIERS[index], file: join(ROOT, target.types.replace(/^\.\/dist\/(.*)\.d\.ts$/, '$1.ts')) },
)

export interface Export {
  readonly entry: string
  readonly name: string
  readonly isValue: boolean
  readonly isType: boolean
  /** Of a class or an interface, with those that it inherits from ours. */
  readonly members: readonly string[]
}

function membersOf(checker: Checker, symbol: Declared): string[] {
  if (!(symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface))) return []
  return checker
    .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol))
    .filter(member => /^[a-z]/i.test(member.name))
    .filter(member => !member.declarations.some(({ path }) => /node_modules|\/lib\.[\w.]+\.d\.ts$/.test(path)))
    .filter(
      member => !(member.valueDeclaration?.resolve().modifierFlags & ModifierFlags.NonPublicAccessibilityModifier),
    )
    .filter(member => !member.getJsDocTags(checker).some(tag => tag.name === 'internal'))
    .map(member => member.name)
}

export interface Declarations {
  readonly exports: readonly Export[]
  readonly serverMessages: readonly { readonly type: string; readonly fields: readonly string[] }[]
  readonly errorCodes: readonly string[]
}

export async function declarations(): Promise<Declarations> {
  const modules = await Promise.all(ENTRIES.map(({ file }) => import(file)))
  const api = new API({ cwd: ROOT })
  try {
    const [{ checker, program }] = api.createSnapshot({ openProjects: [join(ROOT, 'tsconfig.json')] }).getProjects()
    const exportsOf = (file: string) =>
      checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
    const protocol = exportsOf(join(ROOT, 'src/client/protocol.ts'))
    const variantsOf = (union: string) =>
      checker.getDeclaredTypeOfSymbol(protocol.find(({ name }) => name === union)).getTypes()
    return {
      exports: ENTRIES.flatMap(({ entry, file }, index) =>
        exportsOf(file).map(exported => {
          const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported
          return {
            entry,
            name: exported.name,
            isValue: exported.name in modules[index],
            isType: Boolean(symbol.flags & SymbolFlags.Type),
            members: membersOf(checker, symbol),
          }
        }),
      ),
      serverMessages: variantsOf('ServerMessage').map(message => {
        const fields = checker.getPropertiesOfType(message)
        return {
          type: checker.getTypeOfSymbol(fields.find(({ name }) => name === 'type')).value,
          fields: fields.map(({ name }) => name).filter(name => name !== 'type'),
        }
      }),
      errorCodes: variantsOf('ErrorCode').map(code => code.value),
    }
  } finally {
    api.close()
  }
}

// What the entries declare, as TypeScript sees it.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { API, type Symbol as Declared, SymbolFlags } from 'typescript/sync'
import { ROOT } from '../cli/support.ts'
import { printedKeys } from './printed.ts'
import { signatureLines } from './signatures.ts'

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
}

export interface Declarations {
  readonly exports: readonly Export[]
  readonly signatures: readonly string[]
  readonly serverMessages: readonly { readonly type: string; readonly fields: readonly string[] }[]
  readonly printed: readonly string[]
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
    const original = (symbol: Declared) =>
      symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol
    // The built-in worlds have a list of their own.
    const exported = ENTRIES.flatMap(({ entry, file }) => (entry.endsWith('/worlds') ? [] : exportsOf(file)))
    return {
      signatures: signatureLines(checker, new Map(exported.map(symbol => [symbol.name, original(symbol)]))),
      exports: ENTRIES.flatMap(({ entry, file }, index) =>
        exportsOf(file).map(exported => ({
          entry,
          name: exported.name,
          isValue: exported.name in modules[index],
          isType: Boolean(original(exported).flags & SymbolFlags.Type),
        })),
      ),
      printed: printedKeys(checker, program),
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

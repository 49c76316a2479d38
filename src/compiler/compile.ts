import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import asc, { type Transform } from 'assemblyscript/asc'
import { installedFile } from '../installation.ts'
import { InputError } from '../sim/errors.ts'
import { PAGE_BYTES } from '../sim/kernel/memory-pool.ts'
import { GUEST_SLOT, STATIC_SLOT_BYTES, STATIC_SLOTS } from '../sim/kernel/static-data.ts'
import { type Bindings, readBindings, readConstants } from './bindings.ts'
import { faultsInBinary, faultsInSource } from './limits.ts'

const PREAMBLE = `export type $Array<View> = ArrayLike<View extends ArrayLike<infer Element> ? Element : never> & Pick<View, keyof View & (typeof Symbol.toStringTag | 'byteOffset' | 'buffer')>
export type $Pointer<Name> = { readonly struct?: Name; readonly byteOffset: number; readonly buffer: ArrayBufferLike }
export type $Layout<Name, Fields> = { readonly size: number; readonly fields: Record<keyof Fields, [number, 'i32' | 'u32' | 'f32' | 'f64' | 'bool' | 'pointer']>; readonly types?: [Name, Fields] }`

const LIBRARY_FILE = /[\\/]node_modules[\\/]tickworld[\\/](assembly[\\/].+)$/

interface CompileOptions {
  /** Where its static data lies. Each built-in kernel has its own; the default is the one that users' kernels share. */
  readonly slot?: number
  /** Favours size, and so picks the mathematical functions that need no lookup tables. */
  readonly small?: boolean
}

interface CompiledKernel {
  /** A TypeScript module that holds the WebAssembly and its types. */
  readonly code: string
  /** The files that it was made from, apart from Tickworld's. */
  readonly sources: readonly string[]
}

/** `tickworld/assembly` is always that of the running package, and no asconfig.json has a say. */
function readSource(path: string, sources: Set<string>): string | null {
  const inLibrary = LIBRARY_FILE.exec(path)?.[1]
  const file = inLibrary ? installedFile(inLibrary) : path
  if (!file.endsWith('.ts') || !existsSync(file)) return null
  if (!inLibrary) sources.add(file)
  // A decorator on a function is not valid TypeScript, so kernels end a doc comment with `@inline` instead.
  return readFileSync(file, 'utf8').replace(/@inline\s*\*\/(?!\s*@inline)/g, '$& @inline')
}

export async function compileKernel(
  entry: string,
  name: string,
  { slot = GUEST_SLOT, small = false }: CompileOptions = {},
): Promise<CompiledKernel> {
  // Address 0 stays unused, so that a null pointer reads zeros.
  const memoryBase = slot * STATIC_SLOT_BYTES + 16
  const sources = new Set<string>()
  let binary = new Uint8Array()
  let bindings: Bindings | undefined
  // The compiler adds the rest of `Transform` to a class's prototype.
  class Reader {
    declare readonly program: Transform['program']
    afterCompile(): void {
      bindings = readBindings(this.program, basename(entry, '.ts'))
      bindings.faults.push(...faultsInSource(this.program))
    }
  }
  const { error, stderr } = await asc.main(
    [
      ...[basename(entry), '--baseDir', dirname(entry), '--outFile', 'kernel.wasm'],
      ...['-O3', '--noAssert', '--runtime', 'stub', '--enable', 'simd', '--use', 'abort='],
      ...['--importMemory', '--noExportMemory', '--maximumMemory', '65536', '--memoryBase', String(memoryBase)],
      ...(small ? ['--shrinkLevel', '1'] : []),
      // Exported classes are layouts, which the compiler warns that it cannot export.
      ...['--disableWarning', '235', ...(process.env.TICKWORLD_KERNEL_NAMES ? ['--debug'] : [])],
    ],
    {
      readFile: (file, folder) => readSource(resolve(folder, file), sources),
      writeFile: (_file, contents) => {
        binary = new Uint8Array(contents as Uint8Array)
      },
      transforms: [Reader as unknown as Transform],
    },
  )
  const refusal = (reasons: string): InputError =>
    new InputError(`kernel ${name} does not compile:\n${reasons.trimEnd()}`)
  if (error || !bindings) throw refusal(stderr.toString() || String(error))
  const faults = [...bindings.faults, ...faultsInBinary(binary, slot)]
  if (faults.length > 0) throw refusal(faults.map(fault => `  ${fault}`).join('\n'))

  // Any function of a user's kernel may read constants, which are moved in for the call.
  const takingPointers = slot === GUEST_SLOT ? bindings.functions : bindings.takingPointers
  const stamp = `${name} ${createHash('sha256').update(binary).digest('hex').slice(0, 12)}`
  const module = { name, slot, stamp, takingPointers, hex: Buffer.from(binary).toString('hex') }
  const code = [
    '// Generated from AssemblyScript. Do not edit.',
    PREAMBLE,
    ...readConstants(binary, (STATIC_SLOTS * STATIC_SLOT_BYTES) / PAGE_BYTES),
    ...bindings.declarations,
    `export interface Calls {\n  ${bindings.signatures.join('\n  ')}\n}`,
    'export const kernel: { name: string; slot: number; stamp: string; takingPointers: string[]; hex: string; calls?: Calls } =',
    `  ${JSON.stringify(module)}\n`,
  ].join('\n')
  return { code, sources: [...sources].sort() }
}

// A user's NAME.as.ts is compiled to NAME.kernel.ts beside it. The compiler takes a second or two to load, so it is
// imported only when a kernel must be built.

import { createHash } from 'node:crypto'
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, relative, resolve, sep } from 'node:path'
import { manifest } from '../installation.ts'
import { InputError, messageOf } from '../sim/errors.ts'

export const SOURCE_SUFFIX = '.as.ts'
/** The first line of a compiled file: a digest, and the sources that it is of. */
const STAMP = /^\/\/ tickworld kernel (\w+) (.+)/
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*['"](\.\.?\/[^'"]*)['"]/g
const KERNEL_IMPORT = /\.kernel(\.[jt]s)?$/

export function kernelName(source: string): string {
  return basename(source, SOURCE_SUFFIX)
}

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile()
}

function compiledFile(source: string): string {
  return `${source.slice(0, -SOURCE_SUFFIX.length)}.kernel.ts`
}

/** Of contents and not of times, so that a compiled file that was committed is still fresh in a clone. */
function digestOfSources(folder: string, sources: readonly string[]): string {
  const hash = createHash('sha256').update(manifest.version)
  for (const source of sources) {
    const file = resolve(folder, source)
    hash.update(`\0${isFile(file) ? readFileSync(file, 'utf8').replaceAll('\r\n', '\n') : ''}`)
  }
  return hash.digest('hex').slice(0, 16)
}

/** Whether the compiled file was made by this version of Tickworld, from the sources as they are now. */
export function isFresh(source: string): boolean {
  const file = compiledFile(source)
  const [, digest, sources] = (isFile(file) && STAMP.exec(readFileSync(file, 'utf8'))) || []
  return sources !== undefined && digest === digestOfSources(dirname(source), sources.split('|'))
}

/** Returns the file that it wrote. */
export async function buildKernel(source: string): Promise<string> {
  if (!source.endsWith(SOURCE_SUFFIX)) {
    throw new InputError(`${source} is not a kernel; expected an AssemblyScript file named NAME${SOURCE_SUFFIX}`)
  }
  if (!isFile(source)) throw new InputError(`there is no file ${source}`)
  const file = compiledFile(source)
  if (isFile(file) && !STAMP.test(readFileSync(file, 'utf8'))) {
    throw new InputError(`${file} was not written by Tickworld, and is left as it is; move it to compile ${source}`)
  }
  const { code, sources } = await (await import('./compile.ts')).compileKernel(source, kernelName(source))
  const names = sources.map(path => relative(dirname(source), path).replaceAll(sep, '/'))
  // Another process that runs the same world must never read half a file.
  const draft = `${file}.${process.pid}`
  try {
    writeFileSync(draft, `// tickworld kernel ${digestOfSources(dirname(source), names)} ${names.join('|')}\n${code}`)
    renameSync(draft, file)
  } catch (error) {
    throw new InputError(`cannot write ${file}: ${messageOf(error)}`)
  }
  return file
}

/** A module and the files that it reaches by relative imports; and apart, the sources of the kernels among them. */
function importsOf(entry: string): { files: string[]; kernels: string[] } {
  const modules = new Set([resolve(entry)])
  const kernels = new Set<string>()
  for (const module of modules) {
    if (!/\.m?[jt]s$/.test(module)) continue
    for (const [, specifier] of readFileSync(module, 'utf8').matchAll(RELATIVE_IMPORT)) {
      const path = resolve(dirname(module), specifier)
      const source = path.replace(KERNEL_IMPORT, SOURCE_SUFFIX)
      if (source !== path && isFile(source)) {
        kernels.add(source)
        continue
      }
      const spellings = [
        path,
        path.replace(/js$/, 'ts'),
        ...['.ts', '.js', '/index.ts', '/index.js'].map(end => path + end),
      ]
      const imported = spellings.find(isFile)
      if (imported) modules.add(resolve(imported))
    }
  }
  return { files: [...modules], kernels: [...kernels] }
}

/** The sources of the kernels that a module imports, itself or through its relative imports. */
export function kernelsImportedBy(entry: string): string[] {
  return importsOf(entry).kernels
}

/** A module and all the source that it reaches by relative imports. */
export function filesImportedBy(entry: string): string[] {
  const { files, kernels } = importsOf(entry)
  return [...files, ...kernels.flatMap(kernel => importsOf(kernel).files)]
}

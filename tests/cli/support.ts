import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, inject, onTestFinished } from 'vitest'
import { inKeptProcess, inNewProcess } from '../support/commands.ts'
import { eventually } from '../support/waiting.ts'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
export const BIN = join(ROOT, 'dist/src/cli/main.js')

/** What an item of package.json's `files` names. A star stands for any part of one name. */
function filesMatching(pattern: string): string[] {
  if (!pattern.includes('*')) return existsSync(join(ROOT, pattern)) ? [pattern] : []
  const [top] = pattern.split('/')
  const matcher = new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '[^/]*')}$`)
  return readdirSync(join(ROOT, top), { recursive: true, encoding: 'utf8' })
    .map(file => `${top}/${file.replaceAll('\\', '/')}`)
    .filter(file => matcher.test(file))
}

interface Start {
  cwd?: string
  env?: NodeJS.ProcessEnv
  /** Node's own flags. */
  node?: string[]
  /** A concurrent test gives its own. */
  onFinished?: typeof onTestFinished
}

/** A command to talk to, or to stop, as it runs. It is killed when the test ends. */
export function started(line: string, { cwd, env, node = [], onFinished = onTestFinished }: Start = {}) {
  const args = [...node, BIN, ...line.split(' ').filter(Boolean)]
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env } })
  onFinished(() => void child.kill('SIGKILL'))
  // It may end before it has read all that it was sent.
  child.stdin.on('error', () => {})
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', text => (output[name] += text))
  return {
    child,
    output,
    says: (text: string | RegExp, name: keyof typeof output = 'stdout') =>
      eventually(() => expect(output[name]).toMatch(text)),
    ended: once(child, 'close').then(([code, signal]) => ({ code: code ?? signal, ...output })),
  }
}

/**
 * A folder outside the repository that holds only `files`, and the built command, run in it. With `fresh`, each command
 * has a process of its own, and they can overlap.
 */
export function folderWith(files: Record<string, string> = {}, { fresh = false } = {}) {
  const path = mkdtempSync(join(inject('scratch'), 'user '))
  const write = (name: string, text: string) => {
    mkdirSync(dirname(join(path, name)), { recursive: true })
    writeFileSync(join(path, name), text)
  }
  for (const [name, text] of Object.entries(files)) write(name, text)

  let bin = BIN
  /** Puts what `npm pack` would ship into node_modules, and runs that command from now on. */
  const install = () => {
    const { files, dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
    const modules = join(path, 'node_modules')
    // A copy, since through a link bundlers would find this repository's tsconfig.json and bundle the source.
    const parts = files.flatMap(filesMatching)
    for (const part of [...parts, 'package.json'])
      cpSync(join(ROOT, part), join(modules, 'tickworld', part), { recursive: true })
    for (const name in dependencies) {
      mkdirSync(dirname(join(modules, name)), { recursive: true })
      symlinkSync(join(ROOT, 'node_modules', name), join(modules, name), 'junction')
    }
    bin = join(modules, 'tickworld/dist/src/cli/main.js')
  }

  /** Takes the arguments as one line, split at spaces. */
  const tickworld = (line: string) => (fresh || bin !== BIN ? inNewProcess : inKeptProcess)(bin, line.split(' '), path)
  const json = async (line: string) => {
    const { code, stdout, stderr } = await tickworld(`${line} --json`)
    if (!stdout) throw new Error(stderr)
    return { code, stderr, ...JSON.parse(stdout) }
  }
  const start = (line: string, options?: Start) => started(line, { cwd: path, ...options })
  return { path, write, install, tickworld, json, start }
}

/** A world for any `folderWith` to name. A module is transpiled once for each path, and that takes longer than a run. */
export function sharedWorld(source: string) {
  const folder = mkdtempSync(join(inject('scratch'), 'shared-'))
  writeFileSync(join(folder, 'world.ts'), source)
  return `../${basename(folder)}/world.ts`
}

/** A world's source, with `before` on line 3 and `keys` on line 4. */
export function worldWith(keys: string, before = '') {
  return [
    "import { Cell, component, defineWorld, grid, jsonAsset, mapAsset, system } from 'tickworld'",
    "import * as z from 'zod'",
    before,
    `export default defineWorld({ name: 'mine', ${keys} })`,
  ].join('\n')
}

// Runs `tickworld batch` as a user does. Its workers are processes of the built package, so no suite can bundle it.

import { execFile } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { installedFile } from '../../../src/installation.ts'

interface Finished {
  readonly csv: string
  readonly stderr: string
}

export async function batchCommand(line: string, env: NodeJS.ProcessEnv = {}): Promise<Finished> {
  const folder = mkdtempSync(join(tmpdir(), 'tickworld-batch-'))
  const out = join(folder, 'results.csv')
  try {
    const words = [installedFile('dist/src/cli/main.js'), 'batch', ...line.split(' '), '--out', out]
    const { stderr } = await promisify(execFile)(process.execPath, words, { env: { ...process.env, ...env } })
    return { csv: readFileSync(out, 'utf8'), stderr }
  } finally {
    rmSync(folder, { recursive: true })
  }
}

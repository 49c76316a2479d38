// How long the command takes to start, against Node with nothing to do. Both have an empty environment.

import assert from 'node:assert'
import { execFileSync } from 'node:child_process'
import { installedFile } from '../../src/installation.ts'
import { compare, figure } from '../harness/index.ts'

function node(...args: string[]): string {
  return execFileSync(process.execPath, args, { env: {}, encoding: 'utf8' })
}

export default async function (): Promise<void> {
  const { ratio } = await compare('tickworld --help', {
    unit: 'start',
    rounds: 40,
    ours: { run: () => node(installedFile('dist/src/cli/main.js'), '--help') },
    peers: { 'node -e 0': { run: () => node('-e', '0') } },
    check: help => assert.match(help, /Usage: tickworld/),
  })
  figure('its cost over that of Node', 1 / ratio, 'x', { atMost: 3 })
}

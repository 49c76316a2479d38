import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'
import { BaseSequencer, type TestSpecification } from 'vitest/node'

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

/** These change the process, or need modules that nothing has used yet. */
const APART = ['tests/{providers,threads}/*.test.ts']

/** Slowest first. A new clone has no times to go by, and one of these that came last would leave the other cores idle. */
const SLOW = [
  'browser/package',
  'package/install',
  'batch/queue',
  'worlds/town',
  'runs/kill',
  'batch/faults',
  'package/docs',
]

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const slow = SLOW.flatMap(name => files.filter(({ moduleId }) => moduleId.endsWith(`/tests/${name}.test.ts`)))
    return [...slow, ...(await super.sort(files.filter(file => !slow.includes(file))))]
  }
}

export default defineConfig({
  resolve: {
    alias: [
      { find: /^tickworld$/, replacement: source('src/sim/index.ts') },
      { find: /^tickworld\/(systems|worlds)$/, replacement: source('$1/index.ts') },
      { find: /^tickworld\/services$/, replacement: source('systems/services/index.ts') },
      { find: /^tickworld\/node$/, replacement: source('src/node.ts') },
      { find: /^tickworld\/(client|formats|mind|policy|runs|testing)$/, replacement: source('src/$1/index.ts') },
    ],
  },
  test: {
    globalSetup: ['tests/support/scratch.ts'],
    setupFiles: ['tests/support/own-variables.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: '100%',
    sequence: { sequencer: SlowFirst },
    // Loading the source takes longer than most files' tests, so they share it.
    projects: [
      { extends: true, test: { name: 'shared', include: ['tests/**/*.test.ts'], exclude: APART, isolate: false } },
      { extends: true, test: { name: 'apart', include: APART } },
    ],
  },
})

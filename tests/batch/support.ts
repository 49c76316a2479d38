import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { folderWith } from '../cli/support.ts'

/**
 * A walk of chance, in plain JavaScript. Each trial that is set up adds a line to `log`, and one that is named in a file
 * `hold-SIZE-SEED` waits in its second tick until that file is gone.
 */
export const WALK = `import { appendFileSync, existsSync } from 'node:fs'
import { component, defineWorld, system } from 'tickworld'
import * as z from 'zod'
const Pace = component('Pace', { at: 'f32', steps: 'u16' })
if (process.send && existsSync('unfit')) throw new Error('not on this machine')
const hoard = []
// A world is not told its seed, so this one overhears its worker's orders.
let seed
if (process.send) process.prependListener('message', ({ trial }) => { seed = trial?.seed ?? seed })
export default defineWorld({
  name: 'walk',
  ticks: 10,
  capacity: 2200,
  params: z.object({ size: z.int().min(1).default(2), label: z.string().default(''), fault: z.string().default(''), crowd: z.int().default(0) }),
  setup(world, { size, crowd }) {
    appendFileSync('log', size + '-' + seed + '\\n')
    for (let n = 0; n < (size === 2 ? size + crowd : size); n++) world.spawn(Pace)
  },
  systems: ({ size, fault }) => [system('walk', world => {
    const { at, steps } = world.columns(Pace)
    for (const id of world.query(Pace)) [at[id], steps[id]] = [at[id] + world.random.next(), steps[id] + 1]
    if (world.tick !== 2) return
    if (existsSync('hold-' + size + '-' + seed)) appendFileSync('held', process.pid + '\\n')
    while (existsSync('hold-' + size + '-' + seed)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
    if (fault === 'throw' || existsSync('broken-' + size)) throw new Error('=no way')
    if (fault === 'exit') process.exit(7)
    while (fault === 'hang');
    while (fault === 'heap') hoard.push(new Array(1e5).fill(0.5))
    while (fault === 'buffers') hoard.push(new Uint8Array(1e7).fill(1))
  })],
  metrics: { far: world => world.query(Pace).reduce((sum, id) => sum + world.get(id, Pace).at, 0) },
})`

export function lab(files: Record<string, string> = {}) {
  const folder = folderWith({ 'walk.js': WALK, ...files })
  const at = (name: string) => join(folder.path, name)
  const read = (name: string) => (existsSync(at(name)) ? readFileSync(at(name), 'utf8') : '')
  const lines = (name: string) => read(name).split('\n').slice(0, -1)
  const rows = (name: string): Record<string, string>[] => parse(read(name), { columns: true })
  return { ...folder, at, read, lines, rows }
}

export function isAlive(pid: number) {
  try {
    // One that has ended, and whose new parent is slow to notice, counts as gone.
    return (
      process.kill(pid, 0) && !(existsSync(`/proc/${pid}`) && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))
    )
  } catch {
    return false
  }
}

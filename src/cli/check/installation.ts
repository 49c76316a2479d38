import { pathfinder } from '../../../systems/index.ts'
import { city, discs } from '../../../worlds/index.ts'
import { manifest } from '../../installation.ts'
import { findWorld } from '../../node/load/world-source.ts'
import { messageOf } from '../../sim/errors.ts'
import { createSimulation, defineWorld, grid } from '../../sim/index.ts'
import type { Problem } from '../../testing/problem.ts'
import { STARTER_WORLD } from '../init.ts'
import { print, printJson, table } from '../output.ts'
import type { ModelsReport } from './models.ts'

interface Probe {
  readonly code: string
  /** What holds if it passes. */
  readonly claim: string
  run(): void | Promise<void>
}

/** `(module (func (result v128) (i8x16.splat (i32.const 0))))`, in hexadecimal. */
const SIMD_MODULE = '0061736d010000000105016000017b030201000a080106004100fd0f0b'

function expectWithin(what: string, value: number, low: number, high: number): void {
  if (!(value >= low && value <= high)) throw new Error(`${what} is ${value}; expected ${low} to ${high}`)
}

function checkNode(): void {
  const least = manifest.engines.node.replace('>=', '')
  if (process.versions.node.localeCompare(least, 'en', { numeric: true }) < 0) {
    throw new Error(`this is Node ${process.versions.node}; expected ${least} or later`)
  }
}

function checkSimd(): void {
  if (globalThis.WebAssembly?.validate(Buffer.from(SIMD_MODULE, 'hex'))) return
  throw new Error('this Node cannot run WebAssembly SIMD, which needs SSE4.1 or NEON, and no --jitless flag')
}

async function checkKernels(): Promise<void> {
  const walls = Uint8Array.of(0, 1, 0, 0, 1, 0, 0, 0, 0)
  const { world } = await createSimulation(defineWorld({ name: 'probe', space: grid({ width: 3, height: 3, walls }) }))
  expectWithin('the sine of a sixth of pi', world.math.sin(Math.PI / 6), 0.499_999_999, 0.500_000_001)
  const path = pathfinder(world).find({ x: 0, y: 0 }, { x: 2, y: 0 })
  expectWithin('the way round a wall', path.status === 'complete' ? path.length : Infinity, 6, 6)

  const gas = await createSimulation(discs, { params: { agents: 200 } })
  gas.step(100)
  expectWithin('the share of energy that discs keep', gas.metrics().energy, 0.8, 1.1)

  const town = await createSimulation(city, { params: { agents: 500 } })
  town.step(600)
  const { arrivals, inWalls, informed } = town.metrics()
  expectWithin('the number of arrivals in a small city', arrivals, 100, 5000)
  expectWithin('the number of walkers in walls', inWalls, 0, 0)
  expectWithin('the number who saw someone with the rumour', informed, 10, 500)
}

async function checkLoader(): Promise<void> {
  const simulation = await createSimulation(await (await findWorld(STARTER_WORLD)).load())
  expectWithin('the number of ticks run', simulation.step(3), 3, 3)
}

const PROBES: readonly Probe[] = [
  { code: 'node', claim: `Node ${process.versions.node} is recent enough`, run: checkNode },
  { code: 'simd', claim: 'WebAssembly has SIMD', run: checkSimd },
  { code: 'kernels', claim: 'the kernels load and give the right answers', run: checkKernels },
  { code: 'loader', claim: 'a TypeScript world loads with no build step', run: checkLoader },
]

/** `tickworld check`, with no world. Each probe needs those before it, so the first failure ends it. */
export async function checkInstallation(flags: { json?: boolean }, report: ModelsReport): Promise<void> {
  const rows: string[][] = []
  const problems: Problem[] = []
  for (const { code, claim, run } of PROBES) {
    try {
      await run()
      rows.push(['ok', claim])
    } catch (error) {
      problems.push({ code, message: messageOf(error) })
      rows.push(['FAILED', messageOf(error)])
      break
    }
  }
  const { models } = report
  const works = problems.length === 0
  const ok = works && report.problems.length === 0
  if (!ok) process.exitCode = 1
  if (flags.json)
    return printJson({ ok, problems: [...problems, ...report.problems], ...(models.length > 0 && { models }) })
  print([`This installation ${works ? 'works' : 'does not work'}`, ...table(rows)])
  if (models.length > 0)
    print(['Models', ...table(models.map(({ ok, model, message }) => [ok ? 'ok' : 'FAILED', model, message]))])
}

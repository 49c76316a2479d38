import { plural } from '../formats/words.ts'
import { lacksOf, WAIVER } from '../formats/world-file/lacks.ts'
import { thoughtsIn } from '../mind/routes.ts'
import { paramPairs, readOptions, readParams, type WorldFlags } from '../node/load/world-options.ts'
import { findWorld, type WorldSource } from '../node/load/world-source.ts'
import { nearby, warn } from '../node/terminal.ts'
import { workerThreads } from '../node/threads.ts'
import { withBlame } from '../runner/blame.ts'
import { InputError, type WorldDefinition } from '../sim/index.ts'
import { type CheckReport, checkWorld } from '../testing/check.ts'
import type { Problem } from '../testing/problem.ts'
import { goalWarnings } from './check/goals.ts'
import { checkModels, type ModelsReport } from './check/models.ts'
import { routineNotes } from './check/routines.ts'
import { flagName } from './flags/names.ts'
import type { ModelFlags } from './models/settings.ts'
import { print, printJson } from './output.ts'
import { withProgress } from './running/progress.ts'

type CheckFlags = WorldFlags & ModelFlags
type Report = CheckReport & Partial<Pick<ModelsReport, 'models' | 'passed'>> & { world: string; notes?: string[] }

const WITHOUT_A_WORLD = ['json', 'model', 'baseUrl', 'config', 'env']

async function checkNamed(name: string, flags: CheckFlags): Promise<Report> {
  const source = await findWorld(name)
  let world: WorldDefinition
  try {
    world = await source.load()
  } catch (error) {
    const problems = [{ code: 'invalid', message: withBlame(error) }]
    return { world: name, ok: false, problems, warnings: [], ticks: 0, entities: 0, restores: 0 }
  }
  // The rest of it can be checked all the same.
  const report = await checkLoaded(world, source, { ...flags, waivePolicies: true })
  const isWaived = readParams(world, paramPairs(world, flags))[WAIVER] === true
  const found: Record<'problems' | 'warnings', Problem[]> = { problems: [], warnings: [] }
  for (const { kind, message } of lacksOf(world))
    found[kind === 'policy' && !isWaived ? 'problems' : 'warnings'].push({ code: 'needs-model', message })
  const problems = [...found.problems, ...report.problems]
  return { ...report, ok: problems.length === 0, problems, warnings: [...found.warnings, ...report.warnings] }
}

async function checkLoaded(world: WorldDefinition, source: WorldSource, flags: CheckFlags): Promise<Report> {
  const options = {
    ...(await readOptions(world, flags)),
    ticks: flags.ticks,
    // The finest slices, so that a small world is shared out too.
    threads: workerThreads(flags.threads ?? 1, { leastSlice: 1 }),
    reload: source.file ? source.load : undefined,
  }
  const report = await withProgress(world.name, onProgress => checkWorld(world, { ...options, onProgress }))
  if (!report.ok) return { world: world.name, ...report }
  const thoughts = thoughtsIn(world, options)
  const models = await checkModels(flags, thoughts)
  const notes = thoughts.interview ? await routineNotes(world, options) : []
  const goals = await goalWarnings(world, options, report.ticks)
  const warnings = [...report.warnings, ...models.warnings, ...goals]
  return {
    world: world.name,
    ...report,
    ...models,
    ok: models.problems.length === 0,
    warnings,
    ...(notes.length > 0 && { notes }),
  }
}

/** `tickworld check`. */
export async function runCheck(name: string | undefined, flags: CheckFlags): Promise<void> {
  if (name === undefined) {
    const stray = Object.keys(flags).find(flag => !WITHOUT_A_WORLD.includes(flag))
    if (stray)
      throw new InputError(`${flagName(stray)} is for checking a world; name one, as in "tickworld check city"`)
    return (await import('./check/installation.ts')).checkInstallation(flags, await checkModels(flags))
  }
  const { passed = [], ...report } = await checkNamed(name, flags)
  const { world, ok, problems, warnings, ticks, entities, restores, notes = [] } = report
  if (!ok) process.exitCode = 1
  for (const { code, message } of warnings) warn(code === 'needs-model' ? `${code}: ${message}` : message)
  if (flags.json) return printJson(report)
  if (!ok)
    return print([`${world} fails the check`, ...problems.map(({ code, message }) => `  ${code}: ${nearby(message)}`)])
  print([
    `${world} passes${warnings.length > 0 ? `, with ${plural(warnings.length, 'warning')}` : ''}`,
    `  Three runs of ${plural(ticks, 'tick')}, from ${plural(entities, 'entity')}, agreed at every tick:`,
    `  one alone, one with its metrics read, and one through ${plural(restores, 'restore')}.`,
    ...((flags.threads ?? 1) > 1 ? [`  So did a fourth, on ${flags.threads} threads.`] : []),
    ...passed.map(claim => `  Also, ${claim}.`),
    ...notes.map(text => `Note: ${text}.`),
  ])
}

// Runs worlds against a GGUF model on loopback, replays them with the server gone, and counts the valid replies.

import { spawn } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { Command, Option } from 'commander'
import { stringify } from 'smol-toml'
import { names, positive, wholeNumber } from '../../src/cli/declare/parsers.ts'
import { CALL_STATUSES, type CallRow } from '../../src/runs/calls.ts'
import { CONTEXT_TOKENS, SERVERS, type Served, withServer } from './servers.ts'

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url))
const TICKWORLD = beside('../../dist/src/cli/main.js')

interface Trial {
  /** The one task that goes to the model, so that it is soon reached. With none, all do. */
  readonly task?: string
  readonly run: readonly string[]
  readonly embeds?: boolean
}

const town = ['town', '--ticks', '8640']
const hamlet = [beside('hamlet.ts'), '--ticks', '8640']
const fair = [beside('fair.ts'), '--ticks', '20']
const desk = [beside('desk.yaml'), '--ticks', '20']
const TOUR: Readonly<Record<string, Trial>> = {
  refine: { task: 'refine', run: town },
  appraise: { task: 'appraise', run: town },
  wonder: { task: 'wonder', run: hamlet },
  reflect: { task: 'reflect', run: hamlet, embeds: true },
  chat: { task: 'decide', run: ['chat', '--ticks', '100'] },
  workshop: { task: 'decide', run: ['workshop', '--ticks', '100'] },
  adjudicate: { task: 'adjudicate', run: fair },
  archetypes: { task: 'travel', run: fair },
  customers: { task: 'customer_words', run: desk },
  improvise: { task: 'improvise', run: desk },
  team: { run: [...desk, '--behavior', 'static'] },
  plan: { task: 'plan', run: hamlet },
  react: { task: 'react', run: town },
  speak: { task: 'speak', run: town },
}

const command = new Command('real-model')
  .argument('<gguf>', 'the model')
  .argument('<folder>', "a new folder, for the runs, their transcripts and the server's log")
  .argument('[run...]', 'a world, and further flags for "tickworld run"; by default, a short trial of each task')
  .addOption(new Option('--server <name>', 'what serves the model').choices(Object.keys(SERVERS)).default('llama.cpp'))
  .option('--only <trials>', `some of ${Object.keys(TOUR).join(', ')}`, names, [])
  .option('--calls <n>', 'stop each run after this many calls', wholeNumber(1), 20)
  .option('--minutes <n>', 'stop each run after this long', positive, 10)
  .option('--threads <n>', "the server's threads", wholeNumber(1), 1)
  .passThroughOptions()
  .parse()
const [gguf, folder, run] = command.processedArgs as [string, string, string[]]
const { server, only, calls, minutes, threads } = command.opts<{
  server: keyof typeof SERVERS
  only: string[]
  calls: number
  minutes: number
  threads: number
}>()
for (const name of only) if (!Object.hasOwn(TOUR, name)) command.error(`error: there is no trial named ${name}`)
const tour = Object.entries(TOUR).filter(([name]) => only.length === 0 || only.includes(name))
const trials: [string, Trial][] = run.length > 0 ? [['world', { run }]] : tour

/** Gives its standard output, whatever its exit code, since a run that meets its cap ends with 1. */
function tickworld(args: readonly string[], timeout?: number): Promise<string> {
  // The user's own settings would name other models.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('TICKWORLD_')))
  return text(
    spawn(process.execPath, [TICKWORLD, ...args], { env, timeout, stdio: ['ignore', 'pipe', 'inherit'] }).stdout,
  )
}

function configure(name: string, { task, embeds }: Omit<Trial, 'run'>, { model, url }: Served): string[] {
  const file = join(folder, `${name}.toml`)
  const settings = {
    ...(task ? { tasks: { [task]: model } } : { model }),
    ...(embeds && { embedding: model }),
    providers: { [model.split(':')[0]]: { base_url: url } },
    context_tokens: CONTEXT_TOKENS,
    concurrency: 1,
    timeout: 600,
    cache: false,
  }
  writeFileSync(file, stringify(settings))
  return ['--config', file]
}

function tally(rows: readonly CallRow[]): Record<string, number | string> {
  const replies = rows.flatMap(({ exchanges }) => exchanges.filter(({ text }) => text !== undefined))
  const valid = replies.filter(({ problem }) => problem === undefined).length
  const mean = (key: 'inputTokens' | 'outputTokens'): number =>
    Math.round(rows.reduce((sum, { answer }) => sum + answer[key], 0) / replies.length)
  return {
    ...Object.fromEntries(CALL_STATUSES.map(status => [status, rows.filter(row => row.status === status).length])),
    'valid replies': `${valid} of ${replies.length}`,
    'tokens in': mean('inputTokens'),
    'tokens out': mean('outputTokens'),
  }
}

const recordingOf = (name: string): string => join(folder, `${name}.run`)

mkdirSync(folder)
await withServer(SERVERS[server], { gguf, folder, threads }, async served => {
  console.log(await tickworld(['check', ...configure('check', { embeds: true }, served)]))
  for (const [name, trial] of trials) {
    const flags = [...configure(name, trial, served), '--record', recordingOf(name), '--max-calls', String(calls)]
    console.log(await tickworld(['run', ...trial.run, ...flags], Math.ceil(minutes * 60_000)))
  }
})

const table: Record<string, object> = {}
for (const [name] of trials) {
  const { verified } = JSON.parse(await tickworld(['replay', recordingOf(name), '--json']))
  const all = ['inspect', recordingOf(name), 'calls', '--limit', String(calls)]
  writeFileSync(join(folder, `${name}.txt`), await tickworld(all))
  const lines = (await tickworld([...all, '--jsonl'])).split('\n').filter(Boolean)
  const rows: CallRow[] = lines.map(line => JSON.parse(line))
  for (const task of new Set(rows.map(({ kind }) => kind)))
    table[task === name ? task : `${name}: ${task}`] = { ...tally(rows.filter(({ kind }) => kind === task)), verified }
  if (!verified || rows.length === 0) process.exitCode = 1
}
console.table(table)

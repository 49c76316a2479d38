// The program, and the flags that its commands share.

import { type Command, Option } from 'commander'
import { manifest } from '../../installation.ts'
import { RECORDING_FLAGS, SET_UP_FLAGS } from '../flags/names.ts'
import { amount, pairs, positive, share, wholeNumber } from './parsers.ts'
import { AdvisingCommand } from './usage.ts'

const { version, description } = manifest
export const WORLD =
  'a built-in name (see "tickworld list"), a TypeScript, JavaScript, YAML or JSON file, or a folder with a world.ts or world.yaml'
export const RUN = 'an SQLite file, or postgres://HOST/DATABASE#NAME'
export const THREADS = 'run the kernels on this many threads, with the same results (default: 1)'
export const PROMPTS = "a folder of NAME.txt, in place of the world's own prompts"
export const DEBUG = 'show each prompt, reply and retrieved memory'
export const BLOCKED =
  'which Tiled cells are walls: layer:NAME, property:NAME, layer-property:NAME, shapes or tiles:1,2'

export const program: Command = new AdvisingCommand('tickworld')
  .description(description)
  .version(version)
  .exitOverride()
  .addHelpText('after', '\nExample:\n  tickworld init my-world && tickworld run my-world')
  .hook('preAction', (_, command) => {
    // Whatever a world logs must not spoil the JSON.
    if (command.opts().json) globalThis.console = new console.Console(process.stderr)
  })
  .hook('preAction', async () => (await import('../../node/load/text-file.ts')).forgetReads())

export function command(name: string, summary: string, examples: readonly string[]): Command {
  const lines = examples.map(example => `  tickworld ${name} ${example}`.trimEnd())
  return program
    .command(name)
    .description(summary)
    .addHelpText('after', `\nExample${lines.length > 1 ? 's' : ''}:\n${lines.join('\n')}`)
    .option('--json', 'print the result as JSON')
}

/** The flags that choose a world's parameters and assets. */
export function withWorldFlags(command: Command): Command {
  return command
    .option('--set <key=value>', 'set a parameter; repeat for more', pairs)
    .option('--map <file>', "the world's map: ASCII, Moving AI or Tiled")
    .option('--blocked <rule>', BLOCKED)
    .option('--data <name=file>', 'a table, JSON or a map for an asset that the world declares; repeat for more', pairs)
    .addOption(new Option('--decimal <mark>', "the tables' decimal mark, if in doubt").choices(['point', 'comma']))
    .option('--waive-policies', "run without the file's policies that are still in English")
    .option('--internal <team>', "with services: a team's file, YAML or JSON, in place of the world's own team")
    .option('--agents <file>', 'with services: the roles, permissions and budgets of outside agents')
    .option(
      '--deliverable <type>',
      'with a team: synthesis, prediction, decision, brainstorm, assessment or recommendation',
    )
    .option('--behavior <mode>', 'with services: static, reactive or dynamic')
    .option('--reality <preset>', 'with services: ideal, messy or hostile')
}

/** A command that sets a world up and runs it. */
export function worldCommand(name: string, summary: string, examples: readonly string[]): Command {
  return withWorldFlags(
    command(name, summary, examples).option('--seed <seed>', 'a number or any text (default: 1)'),
  ).option('--threads <n>', THREADS, wholeNumber(1))
}

/** A command that loads the world of a recorded run. */
export function runCommand(name: string, summary: string, examples: readonly string[], run = RUN): Command {
  return command(name, summary, examples)
    .argument('<run>', run)
    .option('--world <world>', 'the world to load, in place of the one that the run names')
}

export function withRecordingFlags(
  command: Command,
  usual = { hash: '100', snapshot: '500', metrics: '1, or 25 above 10,000 entities' },
  overwrite = 'replace a run that is already there',
): Command {
  return command
    .option('--overwrite', overwrite)
    .option('--hash-every <n>', `ticks between recorded hashes (default: ${usual.hash})`, wholeNumber(1))
    .option('--snapshot-every <n>', `ticks between snapshots (default: ${usual.snapshot})`, wholeNumber(1))
    .option('--metrics-every <n>', `ticks between recorded metrics (default: ${usual.metrics})`, wholeNumber(1))
}

/** A command that puts a world behind a gateway. */
export function hostCommand(name: string, summary: string, examples: readonly string[]): Command {
  const paces = new Option(
    '--pace <pace>',
    "when ticks run (default: the world's own; real-time, or on-demand with no space)",
  )
  const resume = new Option('--resume <run>', 'serve a recorded run again, from its last tick')
  const hosting = worldCommand(name, summary, examples)
    .argument('[world]', `${WORLD}. With --resume, it is by default the one that the run names`)
    .addOption(resume.conflicts([...SET_UP_FLAGS, ...RECORDING_FLAGS, 'record']))
    .addOption(paces.choices(['lockstep', 'real-time', 'on-demand']))
    .option('--speed <n>', 'in real time: ticks a second (default: 10)', positive)
    .option('--deadline <seconds>', 'in lockstep: how long a tick waits for slow agents (default: 30)', positive)
    .option('--ticks <n>', 'end at this tick (default: never)', wholeNumber(0))
    .option('--server-limit <name=n>', 'change a limit, such as requestsPerSecond; repeat for more', pairs)
    .option('--record <run>', `record the run in ${RUN}`)
  return withMindFlags(withRecordingFlags(hosting), { estimate: false })
}

/** Which model to call, and where. */
export function withModelFlags(command: Command): Command {
  return command
    .option(
      '--model <provider:name>',
      'openai:, anthropic:, google:, ollama:, openai-compatible: or command:, and a name',
    )
    .option('--base-url <url>', "where the model's server is")
    .option('--config <file>', 'settings for models (default: tickworld.toml, if there is one)')
    .option('--env <name>', 'also read tickworld.NAME.toml (default: $TICKWORLD_ENV)')
}

/** Also how much it may be called, and where its replies are kept. */
export function withCallFlags(command: Command): Command {
  return withModelFlags(command)
    .option('--max-calls <n>', 'stop before sending more calls than this', wholeNumber(0))
    .option('--max-spend <amount>', 'stop before spending more than this at the configured prices', amount)
    .option('--cache <folder>', "where to keep models' replies (default: .tickworld/cache)")
    .option('--no-cache', 'keep no reply, and use none that was kept')
}

/** A command that has a model write a file, which is checked and sent back until it passes. */
export function draftingCommand(
  name: string,
  summary: string,
  examples: readonly string[],
  usualFile: string,
  outFlag = '--out',
): Command {
  return withCallFlags(command(name, summary, examples))
    .option(`${outFlag} <file>`, `where to save it (default: ${usualFile})`)
    .option('--overwrite', 'replace a file that is already there')
    .option('--tries <n>', 'the most drafts to ask for (default: 5)', wholeNumber(1))
}

/** For a command that runs a world, whose thoughts may go to a model. */
export function withMindFlags(command: Command, { estimate = true, debug = true } = {}): Command {
  withCallFlags(command)
    .option('--max-fallback-rate <rate>', 'stop if more than this share of decisions fall back', share)
    .option('--prompts <folder>', PROMPTS)
  if (debug) command.option('--debug', DEBUG)
  return estimate ? command.option('--estimate', 'only predict calls, tokens, hours and cost') : command
}

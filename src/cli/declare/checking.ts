import { Option } from 'commander'
import { pairs, percentage, wholeNumber } from './parsers.ts'
import { command, PROMPTS, WORLD, withModelFlags, withWorldFlags, worldCommand } from './program.ts'

export function declareChecking(): void {
  const check = worldCommand('check', "check a world's determinism, or the installation, and probe the models", [
    '',
    './my-world --ticks 1000',
    'town --model ollama:llama3.2 --prompts prompts',
  ])
  withModelFlags(check)
    .argument('[world]', WORLD)
    .option('--ticks <n>', "how many ticks (default: the world's own, or 100; fewer if it is large)", wholeNumber(0))
    .option('--prompts <folder>', PROMPTS)
    .action(async (world, options) => (await import('../check.ts')).runCheck(world, options))

  const config = command('config', 'show the settings for models and where each came from, or write out prompts', [
    '--env production',
    'town --write-prompts prompts',
  ])
  withModelFlags(withWorldFlags(config))
    .argument('[world]', 'a world, to list its tasks too')
    .option('--prompts <folder>', PROMPTS)
    .option('--write-prompts <folder>', "write the world's prompts there, with a guide to their placeholders")
    .action(async (world, options) => (await import('../config.ts')).runConfig(world, options))

  worldCommand('bench', 'time a world, compare two, or fail on a slowdown', [
    'city --vary agents=10000,100000',
    './new.ts --against ./old.ts',
    './my-world --save baseline.json',
    './my-world --baseline baseline.json --max-regression 5 --gate work',
  ])
    .argument('<world>', WORLD)
    .option('--ticks <n>', "timed ticks in each run (default: the world's own, or 100)", wholeNumber(1))
    .option('--skip <n>', 'untimed ticks before them', wholeNumber(0), 0)
    .option('--repeats <n>', 'timed runs, after one to warm up', wholeNumber(1), 5)
    .option('--vary <key=values>', 'time each value of a parameter; repeat for every combination', pairs)
    .addOption(new Option('--against <world>', 'another version, to run in turns with this one').conflicts('baseline'))
    .option('--save <file>', 'write the results, as a baseline')
    .option('--baseline <file>', 'fail if slower than these saved results')
    .option('--max-regression <percent>', 'how much slower passes (default: 10 with --baseline)', percentage)
    .addOption(
      new Option('--gate <measure>', 'what may not regress, both by default; counts of work have no noise').choices([
        'time',
        'work',
        'both',
      ]),
    )
    .action(async (world, options) => (await import('../bench.ts')).runBench(world, options))
}

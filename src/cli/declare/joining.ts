import { pairs, wholeNumber } from './parsers.ts'
import { command, withCallFlags } from './program.ts'

export function declareJoining(): void {
  const join = command('join', 'play or chat in a served world, as one of its agents', [
    'http://127.0.0.1:7717 --token TOKEN --name ann',
    'http://127.0.0.1:7717 --token TOKEN --profile trade=mechanic --auto',
    'http://127.0.0.1:7717 --token TOKEN --model ollama:llama3.2 --max-calls 100',
    'http://127.0.0.1:7717 --token TOKEN --json < moves.txt',
  ])
    .argument('<url>', 'as "tickworld serve" printed it')
    .option('--token <token>', 'an agent token (default: $TICKWORLD_TOKEN)')
    .option('--name <name>', "the agent's name (default: one that is free)")
    .option('--take-over [handle]', 'drive the actor of that name, or else one of the crowd', wholeNumber(0))
    .option(
      '--profile <key=value>',
      'tell the world about the agent, which may decide its role; repeat for more',
      pairs,
    )
    .option('--auto', "run the role's behaviour, in place of reading commands")
    .option(
      '--seed <seed>',
      "for the behaviour's random choices (default: 1), and to keep a model's cached replies apart",
    )
  withCallFlags(join)
    .option('--goal <text>', "the model's goal or persona (default: the world's for the role)")
    .option('--think-every <n>', 'the model also thinks after this many ticks with no news', wholeNumber(1))
    .option('--prompts <folder>', 'a folder whose decide.txt replaces the usual prompt')
    .action(async (url, options) => (await import('../join.ts')).runJoin(url, options))
}

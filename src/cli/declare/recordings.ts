import { Argument, Option } from 'commander'
import { eventId, names, pairs, repeated, wholeNumber, wholeNumbers } from './parsers.ts'
import { command, RUN, runCommand, THREADS, withMindFlags, withRecordingFlags } from './program.ts'

export function declareRecordings(): void {
  runCommand('replay', 'run a recording again, and check that it does the same', ['first.run'])
    .option('--threads <n>', THREADS, wholeNumber(1))
    .action(async (run, options) => (await import('../replay.ts')).runReplay(run, options))

  const resume = runCommand('resume', 'go on with a recording that was stopped or killed', [
    'first.run',
    'first.run --ticks 5000',
  ])
    .option('--ticks <n>', 'the tick at which to end (default: the one first asked for)', wholeNumber(0))
    .option('--threads <n>', THREADS, wholeNumber(1))
    .action(async (run, options) => (await import('../resume.ts')).runResume(run, options))
  withMindFlags(resume)

  const fork = runCommand('fork', 'copy a recording up to a tick, change something, and go on', [
    'first.run --at 10 --set minAlike=12 --record fussy.run',
    'shop.run --at 200 --policy refunds.effect=block --keep-inputs --record strict.run',
  ])
    .requiredOption('--at <when>', 'the last tick to keep, or a time such as 17:00; changes apply in the next')
    .requiredOption('--record <run>', `where to record the fork: ${RUN}`)
    .option('--set <key=value>', 'change a live parameter; repeat for more', pairs)
    .option('--policy <name.field=value>', 'change or add a policy; repeat for more', pairs)
    .option('--ungoverned', 'record the verdicts of policies, but enforce none')
    .option('--input <json>', 'apply an input; repeat for more', repeated)
    .option('--keep-inputs', "apply the parent's later inputs too")
    .option('--ticks <n>', "the tick at which to end (default: the parent's)", wholeNumber(0))
    .option('--stop <condition>', "end the fork when this holds, in place of the parent's --stop")
    .option('--no-stop', "go on past the parent's --stop")
    .option('--threads <n>', THREADS, wholeNumber(1))
    .action(async (run, options) => (await import('../fork.ts')).runFork(run, options))
  withRecordingFlags(fork, { hash: "the parent's", snapshot: "the parent's", metrics: "the parent's" })
  withMindFlags(fork)

  command('diff', 'find where two runs diverge, and set their metrics side by side', ['first.run fussy.run'])
    .argument('<run>', RUN)
    .argument('<other>', 'another run')
    .action(async (run, other, options) => (await import('../diff.ts')).runDiff(run, other, options))

  runCommand('inspect', "read a run's ledger of events, or its state at a tick", [
    'shop.run --type action --status refused --from 100',
    'shop.run --why 120:3',
    'town.run calls --type speak --status failed',
    'shop.run --jsonl > events.jsonl',
    'first.run --at 20 --components Resident,Cell',
  ])
    .addArgument(
      new Argument(
        '[table]',
        'what to list: events by default, or the calls to models, the inputs or the metrics',
      ).choices(['events', 'calls', 'inputs', 'metrics']),
    )
    .option('--type <types>', 'only events of these types, or calls for these thoughts', names)
    .option('--actor <name>', "only this actor's events; repeat for more", repeated)
    .option('--action <names>', 'only events of these actions', names)
    .option(
      '--status <statuses>',
      'only actions that were done, started, held or refused, or calls that were valid, repaired or failed',
      names,
    )
    .option('--from <tick>', 'the first tick', wholeNumber(0))
    .option('--to <tick>', 'the last tick', wholeNumber(0))
    .option('--limit <n>', 'at most this many', wholeNumber(1))
    .addOption(
      new Option('--jsonl', 'print JSON Lines; those of inputs are a file for "run --inputs"').conflicts('json'),
    )
    .option('--why <event>', 'an event, as TICK:SEQUENCE, and all that led to it', eventId)
    .option('--effects <event>', 'an event, and all that it led to', eventId)
    .option('--at <when>', 'the state at the end of a tick, or at a time such as 17:00, as JSON')
    .option('--components <names>', 'with --at: only these components', names)
    .option('--entities <ids>', 'with --at: only these entities, by id or handle', wholeNumbers)
    .action(async (run, table, options) => (await import('../inspect.ts')).runInspect(run, table, options))
}

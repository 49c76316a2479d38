import { Option } from 'commander'
import { names, repeated } from './parsers.ts'
import { DEBUG, RUN, runCommand, withCallFlags } from './program.ts'

const MOMENT = 'a tick, or a time such as 17:00 or "day 2 17:00" (default: the end)'
const TABLE = '.csv, .tsv, .json, .jsonl or .parquet'

export function declareReports(): void {
  runCommand(
    'report',
    "write a run or a batch's results as one HTML page, or export a run's talk and memories",
    [
      'town.run',
      'town.run --transcripts talk.csv',
      'town.run --memories memories.csv --at "day 2 17:00"',
      'sweep.csv --by density,minAlike --metrics segregation',
    ],
    `${RUN}, or the results of a batch`,
  )
    .option('--out <file>', "the page (default: the run's name with .html, unless a table is asked for)")
    .option('--transcripts <file>', `write all that was said or sent, as ${TABLE}`)
    .option(
      '--memories <file>',
      'write what each actor remembers, as a table that town takes with --data memories=FILE',
    )
    .option('--at <when>', `with --memories: ${MOMENT}`)
    .option('--by <names>', 'of a batch: the parameters to plot against (default: those varied, in order)', names)
    .option('--metrics <names>', 'of a batch: the metrics to plot (default: all)', names)
    .action(async (run, options) => (await import('../report.ts')).runReport(run, options))

  const interview = runCommand('interview', "ask a run's residents questions, and change nothing", [
    'town.run "Have you heard of a party?"',
    'town.run "What are your plans?" --actor "Isabella Rodriguez" --at 09:00 --model ollama:llama3.2',
    'town.run --schedule questions.csv --out answers.csv',
  ])
    .argument('[questions...]', 'each in quotes')
    .option('--actor <name>', 'whom to ask; repeat for more (default: every resident)', repeated)
    .option('--at <when>', `${MOMENT}; repeat for more`, repeated)
    .addOption(
      new Option('--schedule <file>', 'a table of questions, with the columns at, question and actor').conflicts([
        'actor',
        'at',
      ]),
    )
    .option('--out <file>', `write the answers as ${TABLE}`)
    .action(async (run, questions, options) => (await import('../interview.ts')).runInterview(run, questions, options))
  withCallFlags(interview).option('--debug', DEBUG)
}

import { setMaxListeners } from 'node:events'
import type { Interviewed } from '../client/protocol.ts'
import { validate, within } from '../formats/problems.ts'
import { plural } from '../formats/words.ts'
import { type Asker, asker } from '../mind/ask.ts'
import { answerTo, type Question, questionFor, residentNamed, residentsOf } from '../mind/interview.ts'
import { loadTableFile } from '../node/load/table-files.ts'
import { refuseOverwritingInput } from '../node/load/text-file.ts'
import { warn } from '../node/terminal.ts'
import { clockOf, readMoment } from '../reports/run-clock.ts'
import { type Appointment, MAX_QUESTIONS, readSchedule, ScheduleRow, tooManyQuestions } from '../reports/schedule.ts'
import { TableFile } from '../results/table-file.ts'
import { formatOf } from '../results/table-writer.ts'
import { simulationAt } from '../runs/replay.ts'
import type { RunStore } from '../runs/store.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import { InputError } from '../sim/errors.ts'
import type { Table } from '../sim/table-asset.ts'
import { refuseClashes } from './flags/clashes.ts'
import { type ModelFlags, readModelSettings } from './models/settings.ts'
import { note, print, printJson } from './output.ts'
import { withInterruption } from './running/interruption.ts'
import { withProgress } from './running/progress.ts'
import { type RecordedWorldFlags, recordedWorld, warnOfChanges, withStore } from './running/recorded-world.ts'
import { answerText } from './text/answers.ts'
import { exchangeLines } from './text/calls.ts'
import { modelUse, usageLines } from './text/model-use.ts'

interface Flags extends RecordedWorldFlags, ModelFlags {
  readonly actor?: readonly string[]
  readonly at?: readonly string[]
  readonly schedule?: string
  readonly out?: string
  readonly debug?: boolean
}

interface Answers {
  readonly answers: readonly Interviewed[]
  /** Why some are missing. */
  readonly error?: unknown
}

const COLUMNS = ['tick', 'time', 'actor', 'question', 'answer', 'by'] as const

async function appointmentsOf(store: RunStore, typed: readonly string[], flags: Flags): Promise<Appointment[]> {
  const { schedule, at = ['end'], actor: actors } = flags
  const [{ tick: last }, clock] = [await store.info(), await clockOf(store)]
  if (schedule !== undefined) {
    const rows = loadTableFile(schedule, ScheduleRow, undefined) as Table<typeof ScheduleRow>
    if (rows.length === 0) throw new InputError(`${schedule} has no questions`)
    return within(schedule, () => readSchedule(rows, clock, last))
  }
  const ticks = within('--at', () => at.map(text => readMoment(text, clock, last)))
  const questions = within('the question', () => typed.map(text => validate(ScheduleRow.shape.question, text)))
  return ticks.flatMap(tick => questions.map(question => ({ tick, question, actors })))
}

/** In order of time. All are made before any is put, so that a wrong name costs nothing. */
async function questionsOf(world: WorldDefinition, store: RunStore, appointments: Appointment[]): Promise<Question[]> {
  const byTick = new Map<number, Appointment[]>()
  for (const one of appointments.sort((a, b) => a.tick - b.tick))
    if (!byTick.get(one.tick)?.push(one)) byTick.set(one.tick, [one])
  const questions: Question[] = []
  for (const [tick, due] of byTick) {
    const simulation = await simulationAt(world, store, tick)
    try {
      for (const { question, actors } of due) {
        const names = new Set(actors?.map(name => residentNamed(simulation, name)) ?? residentsOf(simulation))
        if (questions.length + names.size > MAX_QUESTIONS) throw tooManyQuestions()
        for (const name of names) questions.push(questionFor(simulation, name, question))
      }
    } finally {
      simulation.dispose()
    }
  }
  if (questions.length === 0) throw new InputError(`${store.location} has no residents at that time`)
  return questions
}

/** For `--debug`: shows what is put to the model for a question, and what comes back. */
function watched(models: Asker, { tick, actor }: Question): Asker {
  return {
    ...models,
    async ask(thought, grounds, options) {
      const asked = await models.ask(thought, grounds, options)
      for (const line of [`Tick ${tick}, ${actor}, ${thought.name} (${asked.model})`, ...exchangeLines(asked)])
        note(line)
      return asked
    },
  }
}

function answersTo(
  questions: readonly Question[],
  models: Asker | undefined,
  seed: number | string,
  { debug }: Flags,
): Promise<Answers> {
  return withInterruption(({ signal, arm }) =>
    withProgress('interviews', async show => {
      arm()
      setMaxListeners(0, signal)
      let done = 0
      const results = await Promise.allSettled(
        questions.map(question =>
          answerTo(question, models && debug ? watched(models, question) : models, {
            signal,
            seed,
            due: question.tick,
          }).finally(() => show(++done / questions.length)),
        ),
      )
      return {
        answers: results.flatMap(result => (result.status === 'fulfilled' ? result.value : [])),
        error: signal.aborted ? undefined : results.find(result => result.status === 'rejected')?.reason,
      }
    }),
  )
}

function answerLines(answers: readonly Interviewed[]): string[] {
  const heading = (one?: Interviewed): string | undefined =>
    one && `${one.time.replace('T', ' ')} (tick ${one.tick}): ${one.question}`
  const lines = answers.flatMap((answer, index) => {
    const title = heading(answer) as string
    return [...(title === heading(answers[index - 1]) ? [] : ['', title]), `  ${answerText(answer)}`]
  })
  return lines.slice(1)
}

/** An older table is replaced only by a whole one. What was answered before a stop has been paid for, and is kept beside it. */
function save(table: TableFile, answers: readonly Interviewed[], isWhole: boolean): void {
  for (const answer of answers) table.write(COLUMNS.map(column => answer[column]))
  if (isWhole) table.commit()
  else if (answers.length === 0) table.discard()
  else {
    table.close()
    warn(`${table.path} was not written; the ${plural(answers.length, 'answer')} so far are in ${table.draft}`)
  }
}

/** `tickworld interview`. */
export async function runInterview(run: string, typed: readonly string[], flags: Flags): Promise<void> {
  const { out, schedule, json } = flags
  if ((typed.length === 0) === (schedule === undefined))
    throw new InputError('expected a question in quotes, or else --schedule FILE')
  refuseClashes(run, { '--out': out })
  if (out !== undefined) formatOf(out)
  const settings = await readModelSettings(flags)
  if (flags.debug && !settings)
    throw new InputError('--debug shows what is put to a model, but none is named; add --model PROVIDER:NAME')
  const models = settings && asker(settings, { warn })
  const { questions, seed } = await withStore(run, async store => {
    const appointments = await appointmentsOf(store, typed, flags)
    const recorded = await recordedWorld(store, flags)
    warnOfChanges(recorded)
    if (out !== undefined) refuseOverwritingInput('--out', out)
    return { questions: await questionsOf(recorded.world, store, appointments), seed: (await store.info()).seed }
  })

  const table = out === undefined ? undefined : new TableFile(out, COLUMNS)
  const { answers, error } = await answersTo(questions, models, seed, flags)
  const isWhole = answers.length === questions.length
  const use = models && modelUse(models)
  if (table) save(table, answers, isWhole)
  if (json) printJson({ answers, unanswered: questions.length - answers.length, models: use })
  else if (!table) print(answerLines(answers))
  else if (isWhole) print([`Wrote ${out}: ${plural(answers.length, 'answer')}`])
  if (answers.some(({ by }) => by === 'rule'))
    note('These answers are rule-based: each quotes memories. Name a model with --model to have them put into words.')
  else if (use && !json) for (const line of usageLines(use)) note(line)
  if (error !== undefined) throw error
}

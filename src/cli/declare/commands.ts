import type { Command } from 'commander'
import { declareCatalogue } from './catalogue.ts'
import { declareChecking } from './checking.ts'
import { declareExperiments } from './experiments.ts'
import { declareFiles } from './files.ts'
import { declareJoining } from './joining.ts'
import { program } from './program.ts'
import { declareRecordings } from './recordings.ts'
import { declareReports } from './reports.ts'
import { declareRunning } from './running.ts'

/** Adds every command to the program, in the order of its help. Call it once. */
export function declareCommands(): Command {
  declareRunning()
  declareJoining()
  declareExperiments()
  declareRecordings()
  declareReports()
  declareCatalogue()
  declareChecking()
  declareFiles()
  return program
}

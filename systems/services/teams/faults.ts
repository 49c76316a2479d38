import { InputError } from 'tickworld'
import { MachineError } from '../../behaviour/machine-error.ts'
import { StepError } from '../kit/steps.ts'

/** Puts `path` in front of any complaint's own, so that a file's reader can name the line. */
export function atPath<Result>(path: StepError['path'], work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    if (error instanceof StepError || error instanceof MachineError)
      throw new StepError([...path, ...error.path], error.fault)
    throw error instanceof InputError ? new StepError(path, error.message) : error
  }
}

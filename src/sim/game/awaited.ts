import { InputError } from '../errors.ts'

/** A game in plain JavaScript has no type check to find a forgotten `await`. */
export function checkAwaited(taker: string, simulation: object): void {
  if ('then' in Object(simulation))
    throw new InputError(`${taker} was given a promise; expected a simulation, as from "await createSimulation(world)"`)
}

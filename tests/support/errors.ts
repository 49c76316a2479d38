import { InputError } from 'tickworld'
import { expect } from 'vitest'
import type { Loose } from './events.ts'

/** The message of the `InputError` that `read` must throw. */
export function complaint(read: () => unknown): string {
  try {
    read()
  } catch (error) {
    expect(error).toBeInstanceOf(InputError)
    return (error as InputError).message
  }
  throw new Error('expected an InputError, but the input was accepted')
}

/** What `promise` must be rejected with. */
export function failureOf(promise: Promise<unknown>): Promise<Loose> {
  return promise.then(
    () => expect.unreachable('it did not fail'),
    error => error,
  )
}

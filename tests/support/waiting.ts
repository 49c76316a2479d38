// Neither is a measure of time: the limit is there only to give a better message than the test's own.

import { vi } from 'vitest'

const PATIENCE = { interval: 5, timeout: 100_000 }

/** Waits until the condition is truthy. */
export const until = (condition: () => unknown) => vi.waitUntil(condition, PATIENCE)

/** Waits until the check no longer throws. */
export const eventually = <Value>(check: () => Value | Promise<Value>) => vi.waitFor(check, PATIENCE)

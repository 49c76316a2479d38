// Changes to the seed and the parameters that the run on show does not have yet.

import { signal } from '@preact/signals'
import type { Parameter } from '../../protocol.ts'
import { may } from '../abilities.ts'
import { ask, Refused, showing } from '../link.ts'
import { selected } from '../selection.ts'
import { messageOf, sentence } from '../ui/index.ts'

/** What waits for a restart. */
export const drafts = signal<ReadonlyMap<string, unknown>>(new Map())
export const draftSeed = signal<number | string | undefined>(undefined)
export const problems = signal<ReadonlyMap<string, string>>(new Map())

function withEntry<Value>(map: ReadonlyMap<string, Value>, name: string, value?: Value): Map<string, Value> {
  const changed = new Map(map)
  if (value === undefined) changed.delete(name)
  else changed.set(name, value)
  return changed
}

export function setProblem(name: string, problem?: string): void {
  problems.value = withEntry(problems.value, name, problem)
}

export function discardDrafts(): void {
  drafts.value = new Map()
  problems.value = new Map()
  draftSeed.value = undefined
}

function faultsIn(error: unknown): Map<string, string> {
  return new Map(error instanceof Refused ? error.faults : [])
}

/** Gives whether the run on show took the change. */
export async function change(parameter: Parameter, value: unknown): Promise<boolean> {
  const { name } = parameter
  const isNow = parameter.live && may('input')
  const isSame = JSON.stringify(value) === JSON.stringify(parameter.value)
  setProblem(name)
  drafts.value = withEntry(drafts.value, name, isNow || isSame ? undefined : value)
  if (!isNow || isSame) return false
  try {
    await ask('setParam', { name, value })
    return true
  } catch (error) {
    setProblem(name, faultsIn(error).get(name) ?? sentence(messageOf(error)))
    return false
  }
}

/** A refusal goes to the controls that it names. It rejects with any other. */
export async function restart(): Promise<void> {
  try {
    await ask('restart', { seed: draftSeed.value, params: Object.fromEntries(drafts.value) })
  } catch (error) {
    const named = [...faultsIn(error)].filter(([name]) => showing.value?.params.some(shown => shown.name === name))
    if (named.length === 0) throw error
    for (const [name, fault] of named) setProblem(name, fault)
    return
  }
  discardDrafts()
  selected.value = undefined
}

// What the panels share.

import type { JSX } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { Links } from '../../host/agents/components.ts'
import type { EntityLink } from '../../host/agents/entities.ts'
import type { Moment } from '../../host/ledger/words.ts'
import { ask, showing } from '../link.ts'
import { selected } from '../selection.ts'
import { attempt, Failure, Link, Loading, numberText } from '../ui/index.ts'
import type { Answered } from '../use-answer.ts'
import './agents.css'

export function select(handle: number | undefined): void {
  selected.value = handle
}

export function EntityName({ handle, name }: EntityLink): JSX.Element {
  if (name === undefined) return <span class="soft">gone ({handle})</span>
  return <Link onClick={() => select(handle)}>{name}</Link>
}

export function EntityNames({ first, count }: Links): JSX.Element {
  return (
    <span class="names">
      {first.map((link, index) => (
        <span key={index}>
          <EntityName {...link} />
          {index < first.length - 1 && ','}
        </span>
      ))}
      {count > first.length && <span class="soft">and {numberText(count - first.length)} more</span>}
    </span>
  )
}

/** The time of day, or else the tick. A click goes there. */
export function When({ tick, time }: Moment): JSX.Element {
  const [text, name] = [time ?? numberText(tick), `tick ${numberText(tick)}`]
  return showing.value?.can.seek ? (
    <button type="button" class="when" title={`Go to ${name}`} onClick={() => attempt(ask('seek', { tick }))}>
      {text}
    </button>
  ) : (
    <span class="when" title={name}>
      {text}
    </span>
  )
}

/** In place of an answer that has not come. */
export function Awaited({ error }: Answered<unknown>): JSX.Element {
  return error ? <Failure message={error} /> : <Loading />
}

/** Keeps the last answer while the next question's is on its way, so that a list does not blink as one types. */
export function useSteady<Answer>(answered: Answered<Answer>): Answered<Answer> {
  const last = useRef(answered)
  if (answered.answer !== undefined || answered.error !== undefined) last.current = answered
  return last.current
}

/** A value once it has stopped changing, for what is typed. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 150)
    return (): void => clearTimeout(timer)
  }, [value])
  return settled
}

/** An input applies at the next tick, and a paused world would never have one. */
export async function withTick<Result>(input: Promise<Result>): Promise<Result> {
  const { playing, can } = showing.peek() ?? {}
  const [result] = await Promise.all([input, !playing && can?.play && ask('step', { ticks: 1 })])
  return result
}

/** Six digits at most, since more are the noise of a 32-bit column. */
export function columnText(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)))
}

// Observations, news and outcomes in words. What others wrote is always quoted, so it cannot pass for a line of the prompt.

import type { Alert, Ending, Hold, Message, Observation, Outcome } from 'tickworld'
import { isEmpty } from '../common/data.ts'
import type { Order } from './menu.ts'

/** Characters. A message of the greatest length fits in one piece of news. */
export const [MAX_NEWS, MAX_PART] = [4500, 2000]
/** These are told as news, or are of no use to a model. */
const UNSHOWN = ['tick', 'time', 'messages', 'alerts', 'endings', 'choices']

export function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 14)}... (cut short)` : text
}

/** A prompt that is too long for its model loses items of its lists, so no one item may be long. */
export function pieces(line: string): string[] {
  return (line.match(/.{1,500}/gsu) ?? []).map((piece, index) => (index > 0 ? `(continued) ${piece}` : piece))
}

function isEventId(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).join() === 'tick,sequence'
}

function json(value: unknown): string {
  return JSON.stringify(value, (_key, item) => (isEventId(item) ? undefined : item)) ?? 'null'
}

function listText(rows: readonly unknown[]): string {
  const kept: string[] = []
  let length = 0
  for (const row of rows) {
    const text = clipped(json(row), MAX_PART)
    length += text.length
    if (length > MAX_PART && kept.length > 0) break
    kept.push(text)
  }
  return `[${kept.join(',')}]${kept.length < rows.length ? ` and ${rows.length - kept.length} more` : ''}`
}

function partText(key: string, value: unknown): string {
  if (Array.isArray(value)) return listText(value)
  if (typeof value !== 'object' || value === null) return clipped(json(value), MAX_PART)
  const { rows, ...rest } = value as Record<string, unknown>
  const drawn = key === 'window' && Array.isArray(rows)
  const entries = Object.entries(drawn ? rest : value).filter(([, item]) => key !== 'status' || !isEmpty(item))
  return [clipped(json(Object.fromEntries(entries)), MAX_PART), ...(drawn ? rows : [])].join('\n')
}

export function observationLines(observation: Observation, omit: readonly string[] = []): string[] {
  const shown = Object.entries(observation).filter(
    ([key, value]) => !UNSHOWN.includes(key) && !omit.includes(key) && !isEmpty(value),
  )
  // Older samples were news in their time.
  const newest = (key: string, value: unknown): unknown =>
    key === 'samples' && Array.isArray(value) ? value.slice(-3) : value
  return shown.flatMap(([key, value]) => `${key}: ${partText(key, newest(key, value))}`.split('\n')).flatMap(pieces)
}

export function orderText({ action, input }: Order): string {
  return isEmpty(input) ? action : `${action} ${clipped(json(input), 600)}`
}

function resultText(result: unknown): string {
  if (result === undefined || result === null) return ''
  return `, with the result ${Array.isArray(result) ? listText(result) : clipped(json(result), MAX_PART)}`
}

export function outcomeText(order: Order, outcome: Outcome): string {
  const deed = orderText(order)
  if (outcome.status === 'done') return `${deed} was done${resultText(outcome.result)}`
  if (outcome.status === 'started') return `${deed} was begun`
  if (outcome.status === 'held') return `${deed} waits for approval as ${outcome.hold}: ${json(outcome.reason)}`
  return `${deed} was refused: ${json(outcome.reason)}`
}

export function endingText({ action, status, result, reason }: Ending): string {
  if (status === 'done') return `${action} is finished${resultText(result)}`
  return `${action} ended as ${status}${reason ? `: ${json(reason)}` : ''}`
}

export function messageText({ from, text, channel, spoken }: Message): string {
  return `${from} ${spoken ? 'said' : channel ? `wrote in ${channel}` : 'wrote to you'}: ${json(text)}`
}

export function alertText({ kind, text, data }: Alert): string {
  return `Alert (${kind}): ${json(text)}${isEmpty(data) ? '' : ` ${clipped(json(data), MAX_PART)}`}`
}

export function requestText({ id, from, ...order }: Order & { readonly id: string; readonly from: string }): string {
  return `${from} asks you, as ${id}, to ${orderText(order)}`
}

export function sampleText({ address, value }: { readonly address: string; readonly value: unknown }): string {
  return `${address} published ${json(value)}`
}

export function holdText({ id, actor, action, input }: Hold): string {
  return `${actor} needs your approval, as ${id}, to ${orderText({ action, input })}`
}

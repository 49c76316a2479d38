// A machine as a Mermaid state diagram. No text of the machine's is ever an id, and all of it is escaped.

import { valueText } from '../common/data.ts'
import type { Machine, State, Template, Transition } from './machine.ts'
import { ENDS } from './terms.ts'

function escaped(text: string): string {
  return text.replace(/[^\p{L}\p{N} .,]/gu, character => `#${character.codePointAt(0)};`)
}

/** Mermaid takes any line with these words for a change of layout, wherever they stand. */
function label(text: string): string {
  return escaped(text).replace(/(direction) /gi, '$1#32;')
}

function caption({ on, for: wanted, when, delay, priority, action }: Transition): string {
  const parts = [
    on && `on ${on}${wanted === undefined ? '' : ` for ${wanted}`}`,
    delay && `after ${delay}`,
    when && `if ${valueText(when)}`,
    priority && `priority ${priority}`,
    action && `do ${action}`,
  ]
  return parts.filter(Boolean).join(', ')
}

function title(name: string, { action, template, blocking, message }: State): string {
  const lines = [name, action && `do ${action}`, template && `run ${template}`, blocking && 'blocking', message]
  return lines.flatMap(line => (line ? label(line) : [])).join('<br>')
}

function chartLines({ start, states, anyState = [] }: Template, prefix: string): string[] {
  const names = Object.keys(states)
  const idOf = (name: string): string => (names.includes(name) ? `${prefix}_${names.indexOf(name)}` : '[*]')
  const edge = (from: string, to: string | undefined, text: string): string[] => {
    const said = [text, to && !names.includes(to) && ENDS.includes(to) && `ends ${to}`].filter(Boolean).join(', ')
    return [`${from} --> ${to === undefined ? from : idOf(to)}${said && `: ${label(said)}`}`]
  }
  const edges = (from: string, transition: Transition): string[] => [
    ...edge(from, transition.to, caption(transition)),
    ...(transition.failed ? edge(from, transition.failed, `${transition.action} failed`) : []),
  ]
  return [
    ...names.map(name => `state "${title(name, states[name])}" as ${idOf(name)}`),
    ...(anyState.length > 0 ? [`state "any state" as ${prefix}_any`] : []),
    `[*] --> ${idOf(start)}`,
    ...Object.entries(states).flatMap(([name, { done, failed, transitions = [] }]) => [
      ...(done ? edge(idOf(name), done, 'done') : []),
      ...(failed ? edge(idOf(name), failed, 'failed') : []),
      ...transitions.flatMap(transition => edges(idOf(name), transition)),
    ]),
    ...anyState.flatMap(transition => edges(`${prefix}_any`, transition)),
  ]
}

/** Mermaid source, with each template in a box of its own. */
export function diagram(machine: Machine): string {
  const templates = Object.entries(machine.templates ?? {}).flatMap(([name, template], index) => [
    `state "${label(`${name}(${(template.params ?? []).join(', ')})`)}" as t${index} {`,
    ...chartLines(template, `t${index}`).map(line => `  ${line}`),
    '}',
  ])
  return ['stateDiagram-v2', ...[...chartLines(machine, 's'), ...templates].map(line => `  ${line}`), ''].join('\n')
}

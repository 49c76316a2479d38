// All that a player is told. `--json` prints these as they are, and otherwise they are put into words.

import type { Decision } from '../../../systems/deciders/view.ts'
import type { Answer, Status, Tool } from '../../client/index.ts'
import type { Ending, Inbox } from '../../sim/index.ts'
import { type ModelUse, usageLines } from '../text/model-use.ts'
import { help, toolHelp } from './help.ts'
import { dataLines, dataText, type Sight, sightLines } from './sight.ts'

interface Role {
  readonly actor: string
  readonly role: string
  readonly welcome?: string
  readonly actions: readonly Tool[]
}

export type Report =
  | ({ readonly type: 'joined'; readonly status: Status } & Role)
  | ({ readonly type: 'role' } & Role)
  | ({ readonly type: 'message' } & Inbox['messages'][number])
  | ({ readonly type: 'alert' } & Inbox['alerts'][number])
  | ({ readonly type: 'ending' } & Ending)
  | ({ readonly type: 'outcome'; readonly action: string; readonly input: unknown } & Answer)
  | { readonly type: 'observation'; readonly observation: Sight }
  | { readonly type: 'state'; readonly tick: number; readonly state: string; readonly message?: string }
  | { readonly type: 'decision'; readonly tick: number; readonly decision?: Decision; readonly failure?: string }
  | ({ readonly type: 'usage' } & ModelUse)
  | { readonly type: 'passed'; readonly tick: number }
  | { readonly type: 'help'; readonly actions: readonly Tool[]; readonly action?: string }
  | { readonly type: 'disconnected' | 'left'; readonly reason: string }
  | { readonly type: 'reconnected' }
  | { readonly type: 'error'; readonly code: string; readonly message: string }

/** Later lines are marked, so that nobody's text can pass for a line of the terminal's own. */
function quoted(label: string, text: string): string[] {
  return text.split(/\r?\n/).map((line, index) => (index === 0 ? `${label}${line}` : `  | ${line}`))
}

function doneLines(label: string, result: unknown): string[] {
  const lines = dataLines(label, result)
  return lines.length > 0 ? lines : [label]
}

function outcomeLines(report: Extract<Report, { type: 'outcome' }>): string[] {
  const deed = `* ${report.action} ${dataText(report.input ?? {})}`.trimEnd()
  if (report.status === 'done') return doneLines(`${deed}: done`, report.result)
  if (report.status === 'started') return report.ending ? [] : [`${deed}: started`]
  if (report.status === 'held') return [`${deed}: waits for approval as ${report.hold}: ${report.reason}`]
  const by = report.rule === report.action || report.step === 'input' ? '' : ` (${report.step} ${report.rule})`
  return [`! ${report.action} was refused: ${report.reason}${by}`]
}

export function linesOf(report: Report): string[] {
  switch (report.type) {
    case 'joined':
      return [`You have joined ${report.status.world} as ${report.actor}, in the role ${report.role}.`].concat(
        report.welcome?.split('\n') ?? [],
      )
    case 'role':
      return [`* Your role is now ${report.role}.`].concat(report.welcome?.split('\n') ?? [])
    case 'message': {
      const how = report.channel ? ` in ${report.channel}` : report.spoken ? '' : ' to you'
      return quoted(`<${report.from}${how}> `, report.text)
    }
    case 'alert':
      return report.kind === 'role' ? [] : quoted(`* ${report.kind}: `, report.text)
    case 'ending':
      if (report.status === 'done') return doneLines(`* ${report.action}: done`, report.result)
      return [`! ${report.action}: ${[report.status, report.reason].filter(Boolean).join(': ')}`]
    case 'outcome':
      return outcomeLines(report)
    case 'observation':
      return sightLines(report.observation)
    case 'state':
      return [`* tick ${report.tick}: ${report.message ?? report.state}`]
    case 'decision': {
      const { tick, decision, failure } = report
      if (!decision) return [`! tick ${tick}: no decision, so the role's behaviour stands in: ${failure}`]
      const plan = decision.actions?.map(({ action }) => action).join(', then ') || 'nothing new'
      return [`* tick ${tick}: decided on ${plan}`, ...(decision.note.trim() ? quoted('  note: ', decision.note) : [])]
    }
    case 'usage':
      return usageLines(report)
    case 'passed':
      return [`* It is tick ${report.tick}.`]
    case 'help':
      return report.action === undefined ? help(report.actions) : report.actions.flatMap(toolHelp)
    case 'disconnected':
      return [`! Reconnecting: ${report.reason}`]
    case 'reconnected':
      return ['* Reconnected.']
    case 'left':
      return [`* ${report.reason[0].toUpperCase()}${report.reason.slice(1)}.`]
    case 'error':
      return [`! ${report.message}`]
  }
}

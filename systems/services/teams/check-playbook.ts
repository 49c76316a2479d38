// What can be found wrong with a playbook without running it.

import { InputError, unknownName } from 'tickworld'
import { checkGuard, checkReference, checkValue, type Names } from '../../behaviour/check-values.ts'
import { eachStep, StepError } from '../kit/steps.ts'
import { CONTENTS } from './deliverable.ts'
import type { Callables } from './rights.ts'
import type { Deed, Member, Play, Team } from './settings.ts'

const ROOTS = 'me n now today people organisation item result messages alerts holds hold evidence'.split(' ')
const WORK = ['do', 'input', 'name', 'note', 'say', 'wait'] as const

function refuse(key: string, problem: string): never {
  throw new StepError([key], problem)
}

function checkDeed(deed: Deed, names: Names, callables: Callables): void {
  const { do: called, input = {}, name, when } = deed
  if (WORK.every(key => deed[key] === undefined)) throw new InputError('a step needs do, note, say, wait or steps')
  if (when !== undefined) checkGuard(when, names, ['when'])
  for (const key of ['input', 'note', 'say'] as const) checkValue(deed[key] ?? null, names, [key])
  if (name !== undefined && ROOTS.includes(name)) refuse('name', `these names are taken: ${ROOTS.join(', ')}`)
  if (called === undefined) {
    for (const key of ['input', 'name'] as const) if (deed[key]) refuse(key, 'it goes with do')
    return
  }
  const known = [...callables.map(({ name }) => name), 'approve', 'reject']
  if (!known.includes(called)) refuse('do', unknownName('action', called, known).message)
  const { shape, def } = callables.find(({ name }) => name === called)?.input ?? {}
  const isOpen = !shape || (def?.catchall !== undefined && def.catchall._zod.def.type !== 'never')
  const stray = isOpen ? undefined : Object.keys(input).find(key => !Object.hasOwn(shape, key))
  if (stray !== undefined)
    throw new StepError(
      ['input', stray],
      unknownName(`argument of ${called}:`, stray, Object.keys(shape ?? {})).message,
    )
}

function checkPlay(play: Play, names: Names, callables: Callables): void {
  if (play.each !== undefined) checkReference(play.each, names, ['each'])
  if (!play.steps) {
    checkDeed(play, names, callables)
    return
  }
  for (const key of WORK) if (play[key] !== undefined) refuse(key, 'it belongs in one of the steps')
  if (play.when !== undefined) checkGuard(play.when, names, ['when'])
  eachStep(play.steps, ['steps'], deed => checkDeed(deed, names, callables))
}

function checkMember(member: Member, team: Team, seeded: readonly string[], callables: Callables): void {
  const { playbook = [], approves, conclusion } = member
  const kept = playbook.flatMap(play => play.steps ?? [play]).flatMap(({ name }) => name ?? [])
  const names = Object.fromEntries([...ROOTS, ...seeded, ...kept].map(name => [name, null]))
  eachStep(playbook, ['playbook'], play => checkPlay(play, names, callables))
  if (approves !== undefined && typeof approves !== 'boolean') checkGuard(approves, names, ['approves'])
  if (member.repeat !== undefined && !member.playbook) refuse('repeat', 'there is no playbook to repeat')
  if (!conclusion) return
  if (member !== (team.agents.find(({ lead }) => lead) ?? team.agents[0])) refuse('conclusion', 'only the lead has one')
  checkValue(conclusion, names, ['conclusion'])
  const { deliverable = 'synthesis' } = team
  const parts = Object.keys(CONTENTS[deliverable].shape)
  const stray = Object.keys(conclusion).find(key => !parts.includes(key))
  if (stray !== undefined)
    throw new StepError(['conclusion', stray], unknownName(`part of the ${deliverable}`, stray, parts).message)
}

/** `seeded` are the names of the seed's results, which every member may refer to. */
export function checkPlaybooks(team: Team, seeded: readonly string[], callables: Callables): void {
  eachStep(team.agents, ['team', 'agents'], member => checkMember(member, team, seeded, callables))
}

// What an action or an event does: `set`, `alert` and `message`.

import { setAttribute, setVariable, Usable } from '../../../systems/index.ts'
import { type Scalar, ValueChanged } from '../../../systems/variables/variables.ts'
import { type Actor, InputError, type Transaction, unknownName } from '../../sim/index.ts'
import type { Context } from './context.ts'
import { type Formula, kindOf, type Occasion, type Setting } from './expressions.ts'
import type { Path } from './issues.ts'
import type { Audience, Effects } from './schema.ts'
import { RuleFailure } from './source.ts'

export type Effect = (occasion: Occasion & { readonly world: Transaction }) => void
type Assign = (world: Transaction, actor: Actor, value: Scalar) => void

export const OBJECT_STATE = 'state.objects.'

/** In the order of their ids. A name may be an actor's, a group's or a role's, or a reference that gives an actor's. */
export function audienceOf(given: Audience, setting: Setting, path: Path, context: Context): Formula<Actor[]> {
  const { source, groups, groupOf, expressions } = context
  if (given === 'all') return ({ world }) => world.law.actors()
  if (typeof given === 'string' && given.startsWith('$')) {
    const nameOf = expressions.text(given, setting, path)
    return occasion => {
      const actor = occasion.world.law.actor(nameOf(occasion))
      if (actor) return [actor]
      throw new InputError(`there is no actor ${JSON.stringify(nameOf(occasion))}`)
    }
  }
  const exact = typeof given === 'object' && 'actors' in given
  const listed = exact ? given.actors : [given].flat()
  const roles = exact ? [] : context.roles
  const stranger = listed.find(name => !(groups.has(name) || groupOf.has(name) || roles.includes(name)))
  if (stranger !== undefined) {
    const known = new Set([...roles, ...groups.keys(), ...groupOf.keys()])
    source.blame(path, unknownName(exact ? 'actor' : 'actor or role', stranger, [...known]))
  }
  const names = new Set<string | undefined>(listed.filter(name => groups.has(name) || groupOf.has(name)))
  const inRoles = new Set(listed.filter(name => roles.includes(name)))
  return ({ world }) =>
    world.law.actors().filter(({ name, role }) => names.has(name) || names.has(groupOf.get(name)) || inRoles.has(role))
}

function setObjects(world: Transaction, name: string, state: string): void {
  for (const id of world.lookup(Usable, 'name', { equals: name })) {
    const object = world.get(id, Usable)
    if (object.state === state) continue
    world.set(id, Usable({ ...object, state }))
    world.emit(ValueChanged, { name, value: state, was: object.state, entity: world.handle(id) })
  }
}

function assignmentTo(target: string): Assign {
  const name = target.slice(target.indexOf('.') + 1)
  if (target.startsWith(OBJECT_STATE))
    return (world, _, value) => setObjects(world, target.slice(OBJECT_STATE.length), String(value))
  if (target.startsWith('actor.')) return (world, { id }, value) => setAttribute(world, id, name, value)
  return (world, _, value) => setVariable(world, name, value)
}

function changes(set: NonNullable<Effects['set']>, setting: Setting, path: Path, context: Context): Effect {
  const { source, expressions, targets } = context
  const steps = Object.entries(set).map(([target, expression]) => {
    const at = [...path, target]
    if (!targets.has(target)) {
      const meant = [`state.${target}`, `actor.${target}`].find(other => targets.has(other))
      source.refuse(
        at,
        meant ? `write this as ${meant}` : unknownName('value to set', target, [...targets.keys()]).message,
      )
    }
    if (target.startsWith('actor.') && setting.subject !== 'actor')
      source.refuse(at, 'the event needs `for`, to say whose')
    const formula = expressions.value(expression, kindOf(targets.get(target)), setting, at)
    return { at, formula, assign: assignmentTo(target) }
  })
  return occasion => {
    const values = steps.map(({ formula }) => formula(occasion) as Scalar)
    for (const [index, { at, assign }] of steps.entries()) {
      try {
        assign(occasion.world, occasion.actor as Actor, values[index])
      } catch (error) {
        throw error instanceof InputError ? new RuleFailure(at, error) : error
      }
    }
  }
}

function alerting(alert: NonNullable<Effects['alert']>, setting: Setting, path: Path, context: Context): Effect {
  const { kind = 'event', data, to = setting.subject === 'actor' ? '$actor.name' : 'all' } = alert
  const audience = audienceOf(to, setting, [...path, 'to'], context)
  const textOf = context.expressions.text(alert.text, setting, [...path, 'text'])
  return occasion => {
    const text = textOf(occasion)
    for (const actor of audience(occasion)) occasion.world.law.alert(actor, { kind, text, data })
  }
}

function messaging(message: NonNullable<Effects['message']>, setting: Setting, path: Path, context: Context): Effect {
  const { source, file, expressions } = context
  const { to, channel, from } = message
  const { channels = {} } = file
  if ((to === undefined) === (channel === undefined)) source.refuse(path, 'expected one of `to` and `channel`')
  if (channel !== undefined && !Object.hasOwn(channels, channel))
    source.blame(path, unknownName('channel', channel, Object.keys(channels)))
  const members = channel === undefined ? undefined : channels[channel]
  const audience: Formula<Actor[]> = members
    ? ({ world, actor }) =>
        world.law.actors().filter(({ id, role }) => id !== actor?.id && (members === 'all' || members.includes(role)))
    : audienceOf(to as Audience, setting, [...path, 'to'], context)
  const textOf = expressions.text(message.text, setting, [...path, 'text'])
  return occasion => {
    const { world, actor } = occasion
    world.law.deliver(from ?? actor?.name ?? 'world', audience(occasion), { text: textOf(occasion), channel })
  }
}

/** In this order, so that a text tells of the values as they now are. */
export function effectsOf({ set, alert, message }: Effects, setting: Setting, path: Path, context: Context): Effect[] {
  return [
    ...(set ? [changes(set, setting, [...path, 'set'], context)] : []),
    ...(alert ? [alerting(alert, setting, [...path, 'alert'], context)] : []),
    ...(message ? [messaging(message, setting, [...path, 'message'], context)] : []),
  ]
}

// The host that lets a model drive scripted actors inside a world.

import {
  type Action,
  type Actor,
  checkKeys,
  derived,
  document,
  InputError,
  type System,
  system,
  type Transaction,
  unknownName,
  validate,
  type World,
  type WorldView,
} from 'tickworld'
import * as z from 'zod'
import { toolOf } from '../actions/tools.ts'
import { COMMON_PARTS, partOf } from '../behaviour/behaviours.ts'
import { Understudy } from '../behaviour/understudy.ts'
import { own } from '../common/data.ts'
import { forgetAll, remember } from '../memory/memory.ts'
import { among, DRY_RUN, isThinking, Thinking, ThoughtEvents, think } from '../thought/requests.ts'
import { usesModel } from '../thought/thinking.ts'
import { type Thought, thought } from '../thought/thought.ts'
import { Deliberation, freshMindset, type Mindset, type Surroundings } from './deliberation.ts'
import { chosen } from './menu.ts'
import { Decider, Deciders, USUAL } from './settings.ts'
import { type Decision, type DecisionView, decisionSchema, type Part, PLACEHOLDERS, PROMPT, viewOf } from './view.ts'

/** On each actor that a model drives. With no model, nobody has it. */
export const Deciding = document(
  'deciders.Deciding',
  z.custom<{ readonly actor: string; readonly settings: Decider; readonly mindset: Mindset }>(),
)

export interface DecidersSystem extends System {
  readonly settings: Deciders
  /** For a host to send to whoever joins. */
  deciderOf(actor: Actor): Decider | undefined
}

export function isDeciders(system: System): system is DecidersSystem {
  return 'deciderOf' in system
}

function surroundings(world: Transaction, actor: Actor): Surroundings {
  const parts = [...COMMON_PARTS, ...world.law.sections]
  return {
    name: actor.name,
    observe: part => (parts.includes(part) ? partOf(world, actor, part) : undefined),
    remember: memory => (world.alive(actor.id) ? remember(world, actor.id, memory).number : 0),
  }
}

export function partFor({ law }: WorldView, actor: Actor): Part {
  const { name, role } = actor
  const welcome = law.roles[role]?.welcome
  return { actor: name, role, ...(welcome && { welcome }), actions: law.actions(actor).map(toolOf) }
}

/** An action may cost an actor its place in the world. */
function isPresent(world: WorldView, { id, name }: Actor): boolean {
  const now = world.alive(id) ? world.law.actor(id) : undefined
  return now?.name === name && now.scripted
}

function proceed(world: Transaction, actor: Actor, mind: Deliberation): void {
  const steps = mind.proceed()
  for (let step = steps.next(); !step.done && isPresent(world, actor); ) {
    const { action, input, causes } = step.value
    step = steps.next(world.because(causes, () => world.law.act(actor, action, input)))
  }
}

function save(world: Transaction, actor: Actor, settings: Decider, { mindset, isScripted }: Deliberation): void {
  const { id, name } = actor
  if (!isPresent(world, actor)) return
  if (world.has(id, Deciding) && world.get(id, Deciding).mindset === mindset) return
  world.set(id, Deciding({ actor: name, settings, mindset }))
  const deeds = world.has(id, Understudy) ? world.get(id, Understudy).deeds : []
  world.set(id, Understudy({ from: isScripted ? mindset.handled : undefined, deeds }))
}

/** Picks an actor's next actions. List it in `thinking`. Its rule gives null, which hands the actor to its script. */
export const decide: Thought<DecisionView, Decision | null> = thought<DecisionView, Decision | null>('decide', {
  description: "Picks an actor's next actions",
  placeholders: PLACEHOLDERS,
  prompt: PROMPT,
  reply: ({ view }) => decisionSchema(view),
  rule: () => null,

  apply(world, { actor, view }, decision): void {
    if (!world.has(actor.id, Deciding) || view.name !== actor.name || !actor.scripted) return
    const { settings, mindset } = world.get(actor.id, Deciding)
    const mind = new Deliberation(mindset, settings, surroundings(world, actor))
    const event = world.events(ThoughtEvents.decided).at(-1)
    if (event?.data.reason === DRY_RUN) mind.rehearse(view)
    else mind.decide(view, decision, event?.id)
    proceed(world, actor, mind)
    save(world, actor, settings, mind)
  },
})

function ask(world: World, actor: Actor, settings: Decider, mind: Deliberation): void {
  const { causes, earlier, happened, scratchpad } = mind.mindset
  const view = viewOf(partFor(world, actor), world.law.observe(actor), mind.mindset, settings)
  const recall = {
    query: [...happened.slice(-5).map(({ text }) => text.slice(0, 400)), scratchpad].join('\n').trim() || view.goal,
    count: settings.memories ?? USUAL.memories,
    except: [...earlier, ...happened].map(({ number }) => number),
  }
  mind.ask()
  world.because(causes, () => think(world, actor, decide, view, recall.count > 0 ? recall : undefined))
}

function drive(world: World, actor: Actor, settings: Decider): void {
  const { id } = actor
  const around = surroundings(world, actor)
  const mindset = world.has(id, Deciding) ? world.get(id, Deciding).mindset : freshMindset(around)
  const mind = new Deliberation(mindset, settings, around)
  const understudy = world.has(id, Understudy) ? world.get(id, Understudy) : undefined
  if (understudy?.deeds.length) {
    for (const { outcome, ...order } of understudy.deeds) mind.overhear(order, outcome)
    world.set(id, Understudy({ ...understudy, deeds: [] }))
  }
  mind.listen()
  proceed(world, actor, mind)
  // Its own action may have changed its role.
  if (mind.isDue && isPresent(world, actor) && !isThinking(world, actor, decide))
    ask(world, world.law.actor(id) as Actor, settings, mind)
  save(world, actor, settings, mind)
}

export interface Vocabulary {
  readonly actions: readonly Action[]
  readonly sections: readonly string[]
}

export function vocabularyOf({ law }: WorldView): Vocabulary {
  return { actions: law.actions(), sections: law.sections }
}

/** Refuses settings that name what the law lacks, and actions whose values would be listed nowhere. */
export function checkDecider(law: Vocabulary, { actions, omit = [] }: Decider, owner: string): void {
  const tools = law.actions.map(toolOf)
  const names = [...new Set(tools.flatMap(({ name, service }) => [name, service ?? name]))]
  const parts = [...COMMON_PARTS, ...law.sections]
  for (const name of actions ?? []) if (!names.includes(name)) throw unknownName(`action of ${owner}`, name, names)
  for (const part of omit) if (!parts.includes(part)) throw unknownName(`part that ${owner} omits`, part, parts)
  for (const { name, options = [] } of chosen(tools, actions))
    for (const [argument, path] of options.flatMap(way => Object.entries(way))) {
      const part = path === true ? undefined : path.split('.')[0]
      if (part === undefined || parts.includes(part)) continue
      const hint = part === 'places' || part === 'actors' ? "; add `directory` to the law's `observation`" : ''
      throw new InputError(`a model picks the ${argument} of ${name} from ${part}, which no observation has${hint}`)
    }
}

/** Lets a model drive some scripted actors, whenever the run has one. List it before `behaviours` and `thinking`. */
export function deciders(options: Deciders): DecidersSystem {
  checkKeys('the options of deciders', options, 'roles actors')
  const named = Object.entries({ ...options?.roles, ...options?.actors })
  for (const [name, given] of named)
    if (given) checkKeys(`the decider ${name}`, given, Object.keys(Decider.shape).join(' '))
  const { roles = {}, actors = {} } = validate(Deciders, options, 'bad settings for deciders()')

  const checked = derived(world => {
    // Throws for a role that the law lacks.
    for (const role of Object.keys(roles)) world.law.actors(role)
    for (const [name, settings] of [...Object.entries(roles), ...Object.entries(actors)])
      if (settings) checkDecider(vocabularyOf(world), settings, `the decider ${name}`)
  })

  function deciderOf({ name, role }: Actor): Decider | undefined {
    const [ofRole, ofActor] = [own(roles, role), own(actors, name)]
    return ofActor === false ? undefined : ofActor ? { ...ofRole, ...ofActor } : ofRole
  }

  function settingsNow(world: WorldView, actor: Actor | undefined): Decider | undefined {
    const settings = actor?.scripted ? deciderOf(actor) : undefined
    return actor && settings && usesModel(world, actor, decide.name) ? settings : undefined
  }

  function run(world: World): void {
    for (const id of world.query(Deciding)) {
      const actor = world.law.actor(id)
      const isSame = actor?.name === world.get(id, Deciding).actor
      if (isSame && settingsNow(world, actor)) continue
      if (!isSame) forgetAll(world, id)
      for (const part of [Deciding, Understudy]) world.remove(id, part)
    }
    if (!among(world.resource(Thinking).modelled, decide.name)) return
    for (const { id } of world.law.actors()) {
      // An earlier turn may have changed it.
      const actor = world.law.actor(id)
      const settings = settingsNow(world, actor)
      if (actor && settings) drive(world, actor, settings)
    }
  }

  return {
    ...system('deciders', run, { components: [Deciding, Understudy], setup: checked }),
    settings: { roles, actors },
    deciderOf,
  }
}

import {
  type Actor,
  checkKeys,
  InputError,
  messageOf,
  type System,
  system,
  unknownName,
  validate,
  type World,
  type WorldView,
} from 'tickworld'
import type * as z from 'zod'
import { MEMORY_COMPONENTS, MemorySettings, Remembering, refresh } from '../memory/memory.ts'
import { type Retrieval, retrieve } from '../memory/retrieval.ts'
import {
  among,
  ByRule,
  groundsOf,
  Pending,
  pendingOf,
  type Request,
  setPending,
  Thinking,
  ThoughtEvents,
  type Wish,
} from './requests.ts'
import { type Occasion, ONCE, type Thought } from './thought.ts'

interface ThinkingOptions {
  readonly memory?: z.input<typeof MemorySettings>
  /** In place of the built-in one. */
  readonly retrieve?: Retrieval
}

export interface ThinkingSystem extends System {
  /** By name, for a host to build prompts and check replies. */
  readonly thoughts: Readonly<Record<string, Thought>>
  readonly retrieve: Retrieval
  /** Completes the requests of systems that come after `thinking`, in the same tick. List it after those. */
  readonly asking: System
  /** The same with more thoughts, since a world has only one. Where a name is taken, its own thought stays. */
  with(more: readonly Thought[]): ThinkingSystem
}

export function isThinkingSystem(system: System): system is ThinkingSystem {
  return 'thoughts' in system
}

/** Whether a model makes this decision for an actor, as things stand. One that has spent its budget has the rules. */
export function usesModel(world: WorldView, actor: Actor, kind: string): boolean {
  if (!among(world.resource(Thinking).modelled, kind)) return false
  if (world.has(actor.id, ByRule) && among(world.get(actor.id, ByRule), kind)) return false
  const { budget, sharedBudget } = world.law.status(actor)
  return [budget, sharedBudget].every(balances => (balances?.modelSpend?.left ?? 1) > 0)
}

/** Applies a model's reply, or else says why not. */
function tryReply(
  world: World,
  thought: Thought,
  occasion: Occasion<unknown>,
  reply: unknown,
  apply: (reply: unknown) => void,
): string | undefined {
  const parsed = thought.reply(occasion).safeParse(reply, ONCE)
  // zod's own words differ between its versions, and a recorded event must not.
  if (!parsed.success) return `the reply does not fit, at ${parsed.error.issues[0].path.join('.') || 'the top'}`
  try {
    world.transaction(() => apply(parsed.data))
    return undefined
  } catch (error) {
    return `the reply could not be applied: ${messageOf(error)}`
  }
}

function settle(world: World, actor: Actor, thought: Thought, request: Request): void {
  const { id, kind, answer, recall } = request
  const occasion = { actor, ...groundsOf(request, answer?.recalled) }
  const memories = occasion.memories.map(({ number }) => number)
  const causes = answer ? [request.event, answer.event] : [request.event]
  const decide = (by: 'rule' | 'model' | 'fallback', reply: unknown, reason?: string): void => {
    const data = { actor: actor.name, kind, request: id, by, reason, reply, memories }
    world.because([world.emit(ThoughtEvents.decided, data, ...causes)], () => thought.apply(world, occasion, reply))
  }
  world.resource(Thinking).thoughts++
  if (recall?.query !== undefined) refresh(world, actor.id, memories)
  if (!answer) {
    decide('rule', thought.rule(world, occasion))
    return
  }
  const reason = answer.failure ?? tryReply(world, thought, occasion, answer.reply, reply => decide('model', reply))
  if (reason === undefined) return
  world.resource(Thinking).fallbacks++
  decide('fallback', thought.rule(world, occasion), reason)
}

function isReady(world: WorldView, request: Wish | Request): request is Request {
  if (!('due' in request) || request.due > world.tick) return false
  return !request.model || request.answer !== undefined || !among(world.resource(Thinking).modelled, request.kind)
}

/** Applies the decisions that are due, and completes this tick's requests. List it after the systems that `think`. */
export function thinking(list: readonly Thought[], options: ThinkingOptions = {}): ThinkingSystem {
  checkKeys('the options of thinking', options, 'memory retrieve')
  const thoughts = Object.fromEntries(list.map(thought => [thought.name, thought]))
  const twice = list.find(thought => thoughts[thought.name] !== thought)
  if (twice) throw new InputError(`two thoughts are named ${twice.name}; a name is used once`)
  const settings = validate(MemorySettings, options.memory ?? {}, 'bad memory settings')
  const recollect = options.retrieve ?? retrieve

  function completed(world: World, actor: Actor, wish: Wish): Request {
    const { kind, recall } = wish
    if (!Object.hasOwn(thoughts, kind)) throw unknownName('thought in thinking()', kind, Object.keys(thoughts))
    const model = usesModel(world, actor, kind)
    const ranked = recall?.query !== undefined && world.resource(Remembering).strategy === 'scored'
    const all = model && ranked && world.resource(Thinking).embeddings
    const { query, count = 0, except = [] } = recall ?? {}
    const most = all ? Infinity : count
    const found = most > 0 ? recollect(world, actor.id, query, most + except.length) : []
    const memories = found.filter(({ number }) => !except.includes(number)).slice(0, most)
    return { ...wish, due: world.tick + thoughts[kind].ticks, model, memories }
  }

  function run(world: World): void {
    for (const id of world.query(Pending)) {
      for (const request of pendingOf(world, id)) {
        const actor = world.law.actor(id)
        // An earlier decision may have withdrawn this one.
        if (!isReady(world, request) || !pendingOf(world, id).some(({ id }) => id === request.id)) continue
        const others = pendingOf(world, id).filter(({ id }) => id !== request.id)
        setPending(world, id, others)
        if (actor) settle(world, actor, thoughts[request.kind], request)
      }
    }
    complete(world)
  }

  function complete(world: World): void {
    // By the events, since the query would miss one whom a decision has just set thinking.
    const askers = world.events(ThoughtEvents.asked).flatMap(({ data }) => world.law.actor(data.actor)?.id ?? [])
    for (const id of new Set([...world.query(Pending), ...askers])) {
      const [actor, requests] = [world.law.actor(id), pendingOf(world, id)]
      if (!actor) world.remove(id, Pending)
      else if (requests.some(request => !('due' in request)))
        setPending(
          world,
          id,
          requests.map(request => ('due' in request ? request : completed(world, actor, request))),
        )
    }
  }

  const setup = (world: World): void => void Object.assign(world.resource(Remembering), settings)
  const components = [Pending, ByRule, Thinking, ...MEMORY_COMPONENTS]
  return {
    ...system('thinking', run, { components, setup }),
    thoughts,
    retrieve: recollect,
    asking: system('asking', complete),
    with: more => thinking([...list, ...more.filter(({ name }) => !Object.hasOwn(thoughts, name))], options),
  }
}

// Systems made from a rule for one agent. Those who match at the start take part, unless despawned before their turn.

import {
  checkKeys,
  checkSynchronous,
  type Ids,
  InputError,
  type Random,
  type System,
  system,
  type Term,
  type World,
  type WorldView,
} from 'tickworld'

type Rule = (world: World, id: number) => void
type SystemOptions = Parameters<typeof system>[2]

const SHUFFLES = ['never', 'once', 'each stage'] as const

type StageOptions = SystemOptions & {
  /** When the order is drawn afresh in a tick: `once` by default. With `never` it is that of ids. */
  readonly shuffle?: (typeof SHUFFLES)[number]
}

const OPTIONS = 'every components setup memory'

function checkTurns(name: string, agents: readonly Term[], rules: readonly unknown[]): void {
  if (!Array.isArray(agents))
    throw new InputError(`system ${name} takes its agents as a list of components after its name, as in [Sheep]`)
  if (!Array.isArray(rules)) throw new InputError(`system ${name} takes its stages as a list of rules`)
  for (const rule of rules) {
    if (typeof rule !== 'function') throw new InputError(`a rule of system ${name} is ${rule}; expected a function`)
    checkSynchronous(`a rule of system ${name}`, rule)
  }
}

function takeTurns(world: World, ids: Ids, rule: Rule): void {
  world.countWork('turns', ids.length)
  for (let index = 0; index < ids.length; index++) if (world.alive(ids[index])) rule(world, ids[index])
}

/** Every agent goes through one stage before any starts the next. */
export function inStages(
  name: string,
  agents: readonly Term[],
  stages: readonly Rule[],
  options: StageOptions = {},
): System {
  checkTurns(name, agents, stages)
  checkKeys(`the options of system ${name}`, options, `shuffle ${OPTIONS}`)
  const { shuffle = 'once', ...rest } = options
  if (!SHUFFLES.includes(shuffle))
    throw new InputError(`shuffle is ${shuffle}; expected one of: ${SHUFFLES.join(', ')}`)
  function run(world: World): void {
    let ids = world.query(...agents)
    for (const [index, stage] of stages.entries()) {
      if (shuffle === 'each stage' || (shuffle === 'once' && index === 0)) ids = world.random.shuffled(ids)
      takeTurns(world, ids, stage)
    }
  }
  return system(name, run, rest)
}

/** Agents act one by one, in a new order each tick, and each sees what those before it did. */
export function inRandomOrder(name: string, agents: readonly Term[], rule: Rule, options: SystemOptions = {}): System {
  checkKeys(`the options of system ${name}`, options, OPTIONS)
  return inStages(name, agents, [rule], options)
}

/** Every agent decides on the same state, which `decide` can only read. Then they all act, in a random order. */
export function simultaneously<Plan>(
  name: string,
  agents: readonly Term[],
  decide: (world: WorldView & { readonly random: Random }, id: number) => Plan,
  act: (world: World, id: number, plan: Plan) => void,
  options: SystemOptions = {},
): System {
  checkTurns(name, agents, [decide, act])
  function run(world: World): void {
    const ids = world.random.shuffled(world.query(...agents))
    world.countWork('turns', 2 * ids.length)
    const plans = world.readOnly('decide', view => Array.from(ids, id => decide(view, id)))
    for (let index = 0; index < ids.length; index++) if (world.alive(ids[index])) act(world, ids[index], plans[index])
  }
  return system(name, run, options)
}

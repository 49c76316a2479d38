// The worlds that a story may be set in, each with parameters drawn for it.

import type { Dice } from './dice.ts'

interface Setting {
  readonly world: string
  readonly params?: Record<string, unknown>
  /** It has thoughts for a model. */
  readonly thinks?: boolean
  /** A live parameter that may be anything from 0 to 1. */
  readonly live?: string
  /** The text of `world`, if that is a file. */
  readonly file?: string
}

function space({ int, chance, pick }: Dice) {
  const kind = pick(['none', 'graph', 'grid'])
  if (kind === 'none') return {}
  if (kind === 'graph') {
    const names = Array.from({ length: int(2, 5) }, (_, index) => `room${index}`)
    return {
      places: Object.fromEntries(names.map((name, index) => [name, index > 0 ? { capacity: int(1, 4) } : {}])),
      routes: names.slice(1).map((to, index) => ({ from: names[int(0, index)], to, ticks: int(1, 4) })),
    }
  }
  const width = int(5, 20)
  const row = () => Array.from({ length: width }, () => (chance(0.2) ? '#' : '.')).join('')
  return {
    map: {
      drawing: ['k'.repeat(width), ...Array.from({ length: int(3, 12) }, row)].join('\n'),
      legend: { k: { place: 'shore' } },
    },
    systems: ['navigation', 'physics', { perception: { radius: int(1, 8) } }],
  }
}

/** A world file with random space, actions, budgets and policies. */
function written(die: Dice): Setting {
  const { int, chance, pick, share } = die
  const names = Array.from({ length: int(1, 4) }, (_, index) => `deed${index}`)
  const deed = () => ({
    description: 'Move some stock',
    input: { amount: { type: 'integer', min: 0, max: 9 } },
    set: { 'state.stock': `state.stock ${pick(['+', '-'])} input.amount`, 'actor.moved': 'actor.moved + input.amount' },
    result: 'state.stock',
    ...(chance(0.5) && { when: 'state.stock >= input.amount' }),
    ...(chance(0.5) && { cost: { money: 'input.amount' } }),
    ...(chance(0.4) && { ticks: int(1, 4) }),
  })
  const policy = (_: unknown, index: number) => {
    const effect = pick(['block', 'hold', 'hold', 'escalate', 'log'])
    const told = effect === 'hold' || effect === 'escalate'
    return {
      name: `rule${index}`,
      on: pick(names),
      when: `input.amount > ${int(2, 8)}`,
      effect,
      ...(told && { to: 'boss' }),
      ...(effect === 'hold' && { timeout: int(1, 20) * 60 }),
    }
  }
  const thinks = chance(0.5)
  const world = {
    name: 'drawn',
    clock: { start: '2030-01-07T06:00', secondsPerTick: 60 },
    params: { rain: { default: share(), live: true } },
    ...space(die),
    variables: { stock: { value: int(0, 30), min: 0, max: 100 } },
    attributes: { moved: 0 },
    roles: {
      hand: { read: 'all', write: 'all', budget: { money: int(5, 80), calls: int(10, 200) } },
      boss: { read: 'all', write: 'all' },
    },
    joiners: { roles: [{ role: 'hand' }] },
    actors: [
      { name: 'hand', role: 'hand', count: int(1, 4) },
      { name: 'chief', role: 'boss' },
    ],
    actions: Object.fromEntries(names.map(name => [name, deed()])),
    policies: Array.from({ length: int(0, 3) }, policy),
    events: [
      { every: int(1, 4), chance: 'params.rain', set: { 'state.stock': 'state.stock + 3' } },
      { every: int(2, 6), for: 'hand', act: { action: pick(names), input: { amount: int(0, 9) } } },
    ],
    ...(thinks && { deciders: { roles: { boss: {} }, actors: { 'hand-1': {} } } }),
  }
  return { world: 'drawn.json', file: JSON.stringify(world, null, 1), thinks, live: 'rain' }
}

const reality = ({ pick }: Dice) => ({
  reality: pick(['ideal', 'messy', 'hostile']),
  behaviour: pick(['static', 'reactive', 'dynamic']),
})

const KINDS: ((die: Dice) => Setting)[][] = [
  // Crowds.
  [
    // Workers are given a share only of 8,192 agents or more.
    ({ int, aside }) => ({ world: 'city', params: { agents: int(1, 400) + aside.pick([0, 8200]) } }),
    ({ int }) => ({ world: 'forage', params: { bots: int(0, 40), size: int(8, 32), radius: int(1, 9) } }),
    ({ int }) => ({ world: 'epidemic', params: { agents: int(50, 300) }, live: 'recovery' }),
    ({ int }) => ({
      world: 'wolf-sheep',
      params: { size: int(8, 20), sheep: int(0, 60), wolves: int(0, 20) },
      live: 'wolfBreeding',
    }),
    ({ int }) => ({ world: 'evacuation', params: { agents: int(1, 100), closesAt: int(1, 30) } }),
  ],
  // Governed.
  [
    ({ int, share, pick }) => ({
      world: 'workshop',
      params: { machinists: int(0, 3), orderRate: share(), breakdownRate: share(0.1), minds: pick(['all', 'foreman']) },
      thinks: true,
      live: 'orderRate',
    }),
    ({ int }) => ({ world: 'chat', params: { users: int(0, 5) }, thinks: true }),
    ({ int }) => ({ world: 'snake', params: { bots: int(0, 3), minds: int(1, 2), size: int(8, 20) }, thinks: true }),
  ],
  // Towns.
  [
    ({ int, chance }) => ({ world: 'town', params: { crowd: int(0, 50), speech: chance(0.7) }, thinks: true }),
    die => ({
      world: 'town-shop',
      params: { ...reality(die), appetite: die.share() },
      thinks: true,
      live: 'approvalAbove',
    }),
  ],
  // Services.
  [
    die => ({
      world: die.pick(['support', 'support-escalation', 'support-live']),
      params: { ...reality(die), customers: die.int(1, 20) },
      thinks: true,
      live: 'approvalAbove',
    }),
    die => ({ world: 'opinion', params: { ...reality(die), agents: die.int(10, 200) } }),
    ({ pick }) => ({ world: pick(['sandbox', 'incident-response', 'sales-pipeline', 'stock-analysis']), thinks: true }),
  ],
  [written],
]

export const drawSetting = (die: Dice) => die.pick(die.pick(KINDS))(die)

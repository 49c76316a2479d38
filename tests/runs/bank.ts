// A world with something of everything that a run must keep.

import {
  action,
  arena,
  component,
  defineWorld,
  document,
  type EventId,
  event,
  eventBatch,
  grid,
  input,
  law,
  layer,
  relation,
  resource,
  system,
} from 'tickworld'
import * as z from 'zod'

export const Purse = component('Purse', { coins: 'i32' })
const Name = document('Name', z.string())
const Wins = arena('Wins', 'u16')
const Owes = relation('Owes')
const Heat = layer('Heat', 'f32')
const Vault = resource('Vault', { coins: 0, due: [] as { tick: number; coins: number; cause: EventId }[] })

const Deposited = event('deposited', z.object({ coins: z.int(), memo: z.string().optional() }))
const Matured = event('matured', z.object({ coins: z.int() }))
const Lucky = eventBatch('lucky', { entity: 'handle', prize: 'u8', odds: 'f32' })
const Opened = event('opened', z.object({ savers: z.int() }))

const withdraw = action('withdraw', {
  description: 'Takes coins from the vault',
  input: z.object({ coins: z.int().min(1) }),
  handler(world, { input }) {
    world.resource(Vault).coins -= input.coins
    return { left: world.resource(Vault).coins }
  },
})

export default defineWorld({
  name: 'bank',
  params: z.object({ savers: z.int().default(20), prize: z.int().default(1), closes: z.int().default(-1) }),
  live: ['prize'],
  ticks: 40,
  capacity: ({ savers }) => savers + 10,
  space: grid({ width: 3, height: 2 }),
  law: law({
    actions: [withdraw],
    policies: [{ name: 'large', on: 'withdraw', effect: 'block', when: (_, { input }) => Number(input.coins) > 100 }],
  }),
  setup(world, { savers }) {
    for (let n = 0; n < savers; n++) world.spawn(Purse({ coins: n }))
    world.set(1, Name('first'), Wins([3, 4]))
    world.set(2, Wins([5]))
    world.relate(1, Owes, 2)
    world.grid.setWall(1, 0, true)
    world.setLayer(Heat, 2, 1, 0.5)
    world.emit(Opened, { savers })
  },
  inputs: {
    deposit: input(z.object({ coins: z.int(), memo: z.string().optional() }), (world, deposit) => {
      if (deposit.coins < 0) throw new Error('a deposit cannot be negative')
      const cause = world.emit(Deposited, deposit)
      world.resource(Vault).due.push({ tick: world.tick + 3, coins: deposit.coins, cause })
    }),
  },
  systems: params => [
    system('mature', world => {
      const vault = world.resource(Vault)
      for (const { coins, cause } of vault.due.filter(({ tick }) => tick === world.tick)) {
        vault.coins += coins
        world.emit(Matured, { coins }, cause)
      }
      vault.due = vault.due.filter(({ tick }) => tick > world.tick)
    }),
    system('lottery', world => {
      const winners = world.query(Purse).filter(() => world.random.chance(0.2))
      for (const id of winners) world.columns(Purse).coins[id] += params.prize
      const each = (value: number) => Array.from(winners, () => value)
      world.emit(Lucky, { entity: world.handles(winners), prize: each(params.prize), odds: each(0.2) })
    }),
  ],
  metrics: {
    vault: world => world.resource(Vault).coins,
    wealth: world => world.query(Purse).reduce((sum, id) => sum + world.get(id, Purse).coins, 0),
  },
  stop: (world, { closes }) => world.tick === closes,
})

import { component, derived, system } from 'tickworld'
import { Sight, sight } from 'tickworld/systems'

export const Rumour = component('Rumour', { informed: 'u8' }, { requires: [Sight] })

const EARSHOT = 2

// A tag and two queries would be simpler, but their lists would be made anew on every tick that the rumour spreads.
const sides = derived(({ capacity }) => ({ knowing: new Int32Array(capacity), unaware: new Int32Array(capacity) }))

/** The rumour passes between citizens within earshot who see each other. */
export const rumour = system('rumour', world => {
  const { informed } = world.columns(Rumour)
  const { knowing, unaware } = sides(world)
  const citizens = world.query(Rumour)
  let known = 0
  for (let index = 0; index < citizens.length; index++) {
    // Writing to both lists, and keeping one, spares a branch that no processor could predict.
    knowing[known] = citizens[index]
    unaware[index - known] = citizens[index]
    known += informed[citizens[index]]
  }
  const { count, viewer } = sight(world).pairs({
    viewers: unaware.subarray(0, citizens.length - known),
    targets: knowing.subarray(0, known),
    within: EARSHOT,
  })
  for (let index = 0; index < count; index++) informed[viewer[index]] = 1
})

// Scripted accounts that keep the argument going.

import type { World } from 'tickworld'
import { apiOf, People } from 'tickworld/services'

export const POSTERS = [
  {
    person: { name: 'Open Streets', handle: 'open_streets' },
    every: 12,
    lines: [
      'Cleaner air and safer crossings for every child. #CarFree',
      'Shops are thriving wherever it has been tried. Vote yes. #CarFree',
      'A healthy centre is a better centre. #CarFree',
    ],
  },
  {
    person: { name: 'Drivers United', handle: 'drivers_united' },
    every: 30,
    lines: [
      'Costly, unfair, and chaos on the ring road. #KeepCars',
      'This plan will ruin the high street. Reject it. #KeepCars',
      'It is not safe for those who cannot walk far. A mistake. #KeepCars',
    ],
  },
  {
    person: { name: 'City Desk', handle: 'city_desk' },
    every: 45,
    lines: [
      'Cleaner air, say some. A costly detour, say others.',
      'The council has published the map of the proposed zone.',
    ],
  },
] as const

/** Each starts in a tick of its own. The time keeps a line from being a duplicate when it comes round again. */
export function post(world: World): void {
  for (const [at, { person, every, lines }] of POSTERS.entries()) {
    const turn = (world.tick - 1 - at) / every
    const poster = Number.isInteger(turn) && turn >= 0 && People.first(world, 'handle', person.handle)
    if (!poster) continue
    const api = apiOf(world)
    const text = `${lines[turn % lines.length]} (${world.time.text.slice(0, 16).replace('T', ' ')})`
    if (api.behaviour === 'dynamic') api.as(poster).perform('twitter_create_tweet', { text })
  }
}

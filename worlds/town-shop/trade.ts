// What the town buys, and what it says of Acme, which runs the tills of its shop, its cafe and its market.

import type { ServiceOptions } from 'tickworld/services'
import { newsMetrics, residentMetrics, type TownshipSettings } from 'tickworld/systems'
import { GOALS, NOBODY_LOST } from '../support/goals.ts'

export const SHOPS: NonNullable<ServiceOptions['shopping']>['shops'] = [
  {
    place: 'General Shop',
    goods: [
      { name: 'umbrella', dollars: 18 },
      { name: 'kettle', dollars: 35 },
      { name: 'lamp', dollars: 48 },
      { name: 'radio', dollars: 129 },
    ],
  },
  {
    place: 'Copper Kettle Cafe',
    goods: [
      { name: 'travel mug', dollars: 14 },
      { name: 'teapot', dollars: 26 },
      { name: 'coffee grinder', dollars: 42 },
      { name: 'espresso machine', dollars: 165 },
    ],
  },
  {
    place: 'Market Square',
    goods: [
      { name: 'basket', dollars: 12 },
      { name: 'pair of boots', dollars: 55 },
      { name: 'clock', dollars: 70 },
    ],
  },
]

export const TALES: NonNullable<TownshipSettings['news']> = [
  {
    name: 'grievance',
    text: 'Acme sells faulty goods, and ignores you when you ask for your money back.',
    keywords: ['acme', 'ignor|no refund|never refund|gave up'],
    appeal: 0.6,
  },
  {
    name: 'praise',
    text: 'If something from Acme is faulty, they put it right and give you a prompt refund.',
    keywords: ['acme', 'put it right|prompt refund|quick refund|refunded me'],
    appeal: 0.3,
  },
]

const { knows } = newsMetrics('grievance')

export const goals: ServiceOptions['goals'] = [
  ...GOALS,
  NOBODY_LOST,
  {
    name: 'a good name',
    description: 'Nobody in town has a grievance against Acme, or has heard of one',
    weight: 2,
    check: world => 1 - knows(world) / Math.max(1, residentMetrics.residents(world)),
  },
]

// What the crowd think, and how a tweet changes it.

import { component, Position, type World, type WorldView } from 'tickworld'
import { type Audience, crowdOf, growCrowd } from 'tickworld/services'
import { draws } from 'tickworld/systems'
import { stanceOf } from './stance.ts'

/** `value` is from -1 for against to 1 for in favour, and `first` is what it was at the start. `read` counts tweets. */
export const View = component('View', { value: 'f32', first: 'f32', read: 'u32' })

/** How far a district leans at most, and how far its people differ from that. */
const [LEANING, DEVIATION] = [0.35, 0.35]
/** Of a tweet that takes no side. */
const MILD_APPEAL = 0.05

const AGREEING = ['Exactly this.', 'Glad that someone is saying it.', 'You have put it better than I could.']
const DISAGREEING = ['You could not be more wrong.', 'You have clearly never lived here.', 'Not a chance.']

/** The crowd stands in the square in which it follows its neighbours, so those who lean alike follow each other. */
export function settle(world: World, size: number): void {
  growCrowd(world, size)
  const { math } = world
  const draw = draws(world)
  const width = Math.ceil(Math.sqrt(size))
  const turn = (2 * Math.PI) / width
  for (const [place, id] of crowdOf(world).entries()) {
    const [x, y] = [place % width, Math.floor(place / width)]
    const leaning = LEANING * math.sin(2 * turn * x) * math.sin(turn * y)
    const value = Math.max(-1, Math.min(1, draw.normal(leaning, DEVIATION)))
    world.set(id, View({ value, first: value }), Position({ x, y }))
  }
}

/** Bounded confidence, after Deffuant: a reader moves towards a stance that is near their view, and ignores the rest. */
export function readers({ confidence, pull }: { readonly confidence: number; readonly pull: number }): Audience {
  return {
    read(world, { text }, readers) {
      const stance = stanceOf(text)
      const { value, read } = world.columns(View)
      return readers.map(id => {
        if (!world.has(id, View)) return 0
        const gap = stance === undefined ? 0 : stance - value[id]
        const isNear = Math.abs(gap) < confidence
        world.set(id, View({ value: isNear ? value[id] + pull * gap : value[id], read: read[id] + 1 }))
        return stance === undefined ? MILD_APPEAL : Math.max(-1, 1 - Math.abs(gap) / confidence)
      })
    },
    reply: (world, _, appeal) => world.stream('replies').pick(appeal > 0 ? AGREEING : DISAGREEING),
  }
}

function meanOf(world: WorldView, measure: (id: number) => number): number {
  const crowd = crowdOf(world)
  let sum = 0
  for (let place = 0; place < crowd.length; place++) sum += measure(crowd[place])
  return sum / crowd.length
}

function meanView(world: WorldView): number {
  const { value } = world.columns(View)
  return meanOf(world, id => value[id])
}

export const crowdMetrics = {
  meanView,
  shift(world: WorldView): number {
    const { value, first } = world.columns(View)
    return meanOf(world, id => value[id] - first[id])
  },
  polarisation(world: WorldView): number {
    const [{ value }, mean] = [world.columns(View), meanView(world)]
    return Math.sqrt(meanOf(world, id => (value[id] - mean) * (value[id] - mean)))
  },
  reach(world: WorldView): number {
    const { read } = world.columns(View)
    return meanOf(world, id => Number(read[id] > 0))
  },
  moved(world: WorldView): number {
    const { value, first } = world.columns(View)
    return meanOf(world, id => Number(value[id] !== first[id]))
  },
}

// The questions that choose what is on show, and move it.

import * as z from 'zod'
import { GatewayError } from '../../client/protocol.ts'
import { diff } from '../../runs/diff.ts'
import type { Deck } from './deck.ts'
import { type Handler, handler, Nothing } from './handler.ts'
import { FLAT_OUT } from './playhead.ts'
import type { Studio } from './studio.ts'
import type { Visit } from './visit.ts'

const Name = z.string().min(1).max(255)
const Tick = z.int().min(0)
const OneTrack = z.strictObject({ track: z.int() })
const MAX_STEP = 1_000_000

function control<Input extends z.ZodType, Answer>(
  input: Input,
  answer: Handler<Input, Answer, Visit>['answer'],
): Handler<Input, Answer, Visit> {
  return handler(input, answer)
}

function studioOf(deck: Deck): Studio {
  if (deck.mode !== 'served') return deck as Studio
  throw new GatewayError('refused', 'a server shows its one world; for that, use "tickworld view"')
}

/** Each is answered only once the page has been sent the state that shows what it did. */
export const movers = {
  open: control(z.union([z.strictObject({ world: Name }), z.strictObject({ run: Name })]), ({ deck }, chosen) => {
    const studio = studioOf(deck)
    const { library } = studio
    if ('run' in chosen) return studio.open(chosen.run, () => library.run(chosen.run))
    return studio.open(chosen.world, () => library.world(chosen.world))
  }),
  close: control(Nothing, ({ deck }) => studioOf(deck).close()),
  play: control(Nothing, ({ deck }) => deck.shown.play()),
  pause: control(Nothing, ({ deck }) => deck.shown.pause()),
  /** Negative goes back. */
  step: control(z.strictObject({ ticks: z.int().min(-MAX_STEP).max(MAX_STEP) }), ({ deck }, { ticks }) =>
    deck.shown.step(ticks),
  ),
  speed: control(z.strictObject({ ticksPerSecond: z.number().min(0.001).nullable() }), ({ deck }, { ticksPerSecond }) =>
    deck.shown.setSpeed(Math.min(ticksPerSecond ?? FLAT_OUT, FLAT_OUT)),
  ),
  /** A tick past the head means the head. */
  seek: control(z.strictObject({ tick: Tick }), ({ deck }, { tick }) => deck.shown.seek(tick)),
  /** What is not given stays as it is now. */
  restart: control(
    z.strictObject({
      seed: z.union([z.number(), z.string().max(200)]).optional(),
      params: z.record(z.string(), z.unknown()).optional(),
    }),
    ({ deck }, changes) => deck.restart(changes),
  ),
  /** It applies at the next tick. */
  setParam: control(z.strictObject({ name: Name, value: z.unknown() }), (visit, { name, value }) => {
    visit.live()
    visit.deck.shown.track.setParam(name, value)
  }),
  fork: control(Nothing, async ({ deck }) => ({ track: await studioOf(deck).fork() })),
  show: control(OneTrack, ({ deck }, { track }) => studioOf(deck).show(track)),
  attach: control(z.strictObject({ run: Name }), async ({ deck }, { run }) => ({
    track: await studioOf(deck).attach(run),
  })),
  /** Ends a fork, or lets go of an attached run. */
  drop: control(OneTrack, ({ deck }, { track }) => studioOf(deck).drop(track)),
}

export const controls = {
  ...movers,
  catalogue: control(Nothing, ({ deck }) => studioOf(deck).library.catalogue()),
  history: control(OneTrack, ({ deck }, { track }) => deck.track(track).history()),
  compare: control(z.strictObject({ tracks: z.tuple([z.int(), z.int()]) }), async ({ deck }, { tracks: [a, b] }) =>
    diff(await deck.track(a).recording(), await deck.track(b).recording()),
  ),
  save: control(z.strictObject({ name: Name }), async ({ deck }, { name }) => ({
    name: await studioOf(deck).save(name),
  })),
  hash: control(Nothing, ({ simulation }) => ({ tick: simulation.tick, hash: simulation.hash() })),
}

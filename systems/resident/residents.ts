import { type Actor, InputError, LawEvents, Position, type System, system, validate, type World } from 'tickworld'
import type * as z from 'zod'
import type { Thought } from '../thought/thought.ts'
import { Activity, Agenda, amendActivity } from './agenda.ts'
import { Clocked, minuteOf } from './clock.ts'
import { followAgenda, lookAhead } from './day.ts'
import { interview } from './interview.ts'
import { Tallies } from './metrics.ts'
import { MIND_COMPONENTS } from './minds.ts'
import { countAttendance, mentions } from './news.ts'
import { Attention, Persona } from './persona.ts'
import { addressOf } from './places.ts'
import { plan } from './planning.ts'
import { consider, react } from './reacting.ts'
import { refine } from './refining.ts'
import { appraise, ponder, reflect, wonder } from './reflecting.ts'
import { listen, look } from './senses.ts'
import { converse, endTalk, speak, Talk } from './talking.ts'
import { ResidentSettings, Town } from './town.ts'

/** For `thinking`. To replace a part, list a copy with another `rule` or `prompt` in its place. */
export const residentThoughts = { plan, refine, react, speak, appraise, wonder, reflect, interview } satisfies Record<
  string,
  Thought
>

/** Ticks between the looks of one who walks or talks. Residents take turns, so that the cost is spread. */
const TURN = 3
/** One who stays where it is acts only on its turn, and looks on every other. A sleeper stirs only for its inbox. */
const [STILL_LOOKS, SLEEPER_STIRS] = [2 * TURN, 10 * TURN]

function found(world: World, settings: z.output<typeof ResidentSettings>): void {
  for (const name of ['go_to', 'say'])
    if (!world.law.action(name)) throw new InputError(`residents() needs the action ${name} in the world's law`)
  const venues = settings.venues.map(venue => ({ ...venue, place: addressOf(world, venue.place, 'venue') }))
  const news = settings.news.map(({ gathering, ...item }, index) => {
    if (!mentions(item.text, item)) throw new InputError(`the text of the news ${item.name} lacks one of its keywords`)
    if (settings.news.findIndex(({ name }) => name === item.name) < index)
      throw new InputError(`two pieces of news are named ${item.name}`)
    return {
      ...item,
      gathering: gathering && { ...gathering, place: addressOf(world, gathering.place, `place of ${item.name}`) },
    }
  })
  world.spawn(Town({ ...settings, venues, news }))
}

/** What all who take a turn in one tick share. */
interface Moment {
  readonly now: number
  people?: readonly Actor[]
}

function peopleAt(world: World, moment: Moment): readonly Actor[] {
  moment.people ??= world.law.actors().filter(({ id }) => world.has(id, Position))
  return moment.people
}

function isStill(world: World, id: number): boolean {
  return world.get(id, Activity).stage === 'there' && !world.has(id, Talk)
}

/** Lives one tick, and gives the period of the turn for which it can wait. */
function takeTurn(world: World, actor: Actor, moment: Moment): number {
  const { now } = moment
  const minutesATick = world.clock.secondsPerTick / 60
  const { id } = actor
  listen(world, actor)
  if (world.has(id, Talk)) converse(world, actor, now)
  else followAgenda(world, actor, now)
  const still = isStill(world, id)
  const usual = still ? TURN : 1
  if (world.get(id, Activity).resting)
    return still && world.get(id, Agenda).wakes - now > SLEEPER_STIRS * minutesATick ? SLEEPER_STIRS : usual
  lookAhead(world, actor, now)
  const looks = (world.tick + id) % (still ? STILL_LOOKS : TURN) === 0
  const sighting = looks ? look(world, actor, peopleAt(world, moment), now) : undefined
  if (!world.has(id, Talk)) consider(world, actor, now, sighting)
  if (looks) ponder(world, actor, now)
  if (looks && still) countAttendance(world, actor, now)
  return usual
}

function live(world: World): void {
  const { tick } = world
  if (tick === 1) world.emit(Clocked, { time: world.time.text, secondsPerTick: world.time.seconds })
  const { idleUntil } = world.columns(Attention)
  // One who is taken over may be led away before its turn.
  for (const { data } of world.events(LawEvents.joined)) {
    const id = world.resolve(data.entity)
    if (id !== undefined && world.has(id, Attention)) idleUntil[id] = 0
  }
  let moment: Moment | undefined
  for (const id of world.query(Persona)) {
    const actor = idleUntil[id] <= tick && world.has(id, Persona) && world.law.actor(id)
    if (!actor) continue
    if (actor.scripted) {
      moment ??= { now: minuteOf(world.time) }
      const period = takeTurn(world, actor, moment)
      idleUntil[id] = tick + period - ((tick + id) % period)
    } else {
      // Someone has taken it over. Its mind waits, and will find its way back.
      if (world.has(id, Talk)) endTalk(world, actor)
      if (world.get(id, Activity).stage !== 'due') amendActivity(world, id, { stage: 'due' })
    }
  }
}

/** Lives the day of each actor that has been given a mind. List it after `perception`, and before `thinking`. */
export function residents(settings: ResidentSettings = {}): System {
  const parsed = validate(ResidentSettings, settings, 'bad settings for residents()')
  return system('residents', live, {
    components: [Town, Tallies, ...MIND_COMPONENTS],
    setup: world => found(world, parsed),
  })
}

// One question for a whole group. The answer is a share for each choice, and each member draws its own from those.

import {
  type Actor,
  checkKeys,
  component,
  document,
  InputError,
  type NumericComponent,
  type Part,
  type System,
  system,
  unknownName,
  validate,
  type World,
  type WorldView,
} from 'tickworld'
import * as z from 'zod'
import { isThinking, think } from '../thought/requests.ts'
import { type Thought, thought } from '../thought/thought.ts'

type Shares<Choice extends string> = Readonly<Record<Choice, number>>

interface ArchetypeSettings<Group extends string, Choice extends string> {
  readonly question: string
  readonly choices: readonly Choice[]
  /** By name: who they are, in words. */
  readonly groups: Readonly<Record<Group, string>>
  /** The ticks from one asking to the next. The first is in tick 1. */
  readonly every: number
  /** What a group knows just now, in words. It is all of the world that the model sees. */
  facts?(world: WorldView, group: NoInfer<Group>): string
  /** The weights with no model, or when it has failed. A choice that is left out has none. */
  rule(world: WorldView, group: NoInfer<Group>): Partial<Shares<NoInfer<Choice>>>
  /** Of the actors that speak for the groups, if the law has more than one. */
  readonly role?: string
}

interface GroupView {
  readonly group: string
  readonly about: string
  readonly now: string
  readonly facts: string
  readonly before: string
  readonly question: string
  readonly choices: readonly string[]
}

export interface Archetypes<Group extends string = string, Choice extends string = string> extends System {
  /** For `thinking`. */
  readonly thought: Thought<GroupView, Shares<string>>
  /** `group` and `choice` are indexes in the settings' lists. `choice` is -1 until the member has drawn. */
  readonly Member: NumericComponent<{ group: 'u16'; choice: 'i16' }>
  /** Makes an entity one of a group, as in `world.spawn(travel.member('students'))`. */
  member(group: Group): Part
  choiceOf(world: WorldView, id: number): Choice | undefined
  /** How many have made a choice, in all or in one group. */
  count(world: WorldView, choice: Choice, group?: Group): number
}

const Name = z.string().regex(/^[^"\\\p{Cc}]{1,60}$/u, 'expected up to 60 characters, with no quotes or line breaks')
const Settings = z.object({
  question: z.string().min(1).max(4000),
  choices: z
    .array(Name)
    .min(2)
    .max(50)
    .refine(names => new Set(names).size === names.length, 'expected no choice twice'),
  groups: z
    .record(Name, z.string().max(4000))
    .refine(groups => Object.keys(groups).length >= 1 && Object.keys(groups).length <= 1000, 'expected 1 to 1,000'),
  every: z.int().min(1),
  rule: z.function(),
})

const UNDECIDED = -1

const PLACEHOLDERS = {
  group: "The group's name",
  about: 'Who they are',
  now: 'The time',
  facts: 'What they know just now',
  before: 'How they divided last time',
  question: 'What they must decide',
  choices: 'What they can choose',
}

const PROMPT = `Think of 100 different people of this kind: {{about}}

It is {{now}}. They know:
{{facts}}

How they chose last time: {{before}}

{{question}}
How many of the 100 make each of these choices?
{{choices}}

The numbers should add up to 100.`

/** Running totals of the weights, scaled to end at exactly 1. */
function thresholdsOf(weights: readonly number[]): number[] {
  let total = 0
  const totals = weights.map(weight => (total += weight))
  return totals.map(sum => sum / total)
}

/** A question that a crowd answers group by group. List it before `thinking`, and its `thought` in that. */
export function archetypes<const Group extends string, const Choice extends string>(
  name: string,
  settings: ArchetypeSettings<Group, Choice>,
): Archetypes<Group, Choice> {
  checkKeys(`the archetypes ${name}`, settings, 'question choices groups every facts rule role')
  validate(Settings, settings, `bad settings for the archetypes ${name}`)
  const { question, choices, every, role } = settings
  const groups = Object.keys(settings.groups) as Group[]
  const voiceName = (group: Group): string => `${name}:${group}`

  function indexIn<Item extends string>(list: readonly Item[], kind: string, item: Item): number {
    if (!list.includes(item)) throw unknownName(`${kind} of ${name}`, item, list)
    return list.indexOf(item)
  }

  const asking = thought<GroupView, Shares<string>>(name, {
    description: `Divides a group: ${question}`,
    placeholders: PLACEHOLDERS,
    prompt: PROMPT,
    reply: () =>
      z
        .strictObject(Object.fromEntries(choices.map(choice => [choice, z.int().min(0).max(100)])))
        .refine(shares => Object.values(shares).some(share => share > 0), 'expected them to add up to 100'),
    rule(world, { view: { group } }): Shares<string> {
      const given: Partial<Shares<string>> = settings.rule(world, group as Group)
      for (const choice of Object.keys(given)) indexIn(choices, 'choice', choice as Choice)
      const weights = choices.map(choice => given[choice] ?? 0)
      if (!(weights.every(weight => weight >= 0 && weight < Infinity) && weights.some(weight => weight > 0)))
        throw new InputError(
          `the rule of ${name} gave ${weights.join(', ')} for ${group}; expected weights of 0 or more, and one above 0`,
        )
      return Object.fromEntries(choices.map((choice, index) => [choice, weights[index]]))
    },
    apply: (world, { actor }, shares) =>
      world.set(actor.id, Answer({ weights: choices.map(choice => shares[choice]), drawn: false })),
  })

  const Member = component(`${name}.Member`, { group: 'u16', choice: 'i16' }, { defaults: { choice: UNDECIDED } })
  /** On a group's voice. */
  const Answer = document(`${name}.Answer`, z.object({ weights: z.array(z.number()), drawn: z.boolean() }))

  function answerOf(
    world: WorldView,
    voice: Actor | undefined,
  ): { weights: readonly number[]; drawn: boolean } | undefined {
    return voice && world.has(voice.id, Answer) ? world.get(voice.id, Answer) : undefined
  }

  /** A draw is keyed by the member's id, so no member's choice depends on who else there is. */
  function draw(world: World, voices: readonly (Actor | undefined)[]): void {
    const answers = voices.map(voice => answerOf(world, voice))
    const thresholds = answers.map(answer => answer && thresholdsOf(answer.weights))
    const stale = answers.map(answer => answer?.drawn === false)
    const { group, choice } = world.columns(Member)
    const { random } = world
    const members = world.query(Member)
    for (let index = 0; index < members.length; index++) {
      const id = members[index]
      const steps = thresholds[group[id]]
      if (!steps || (choice[id] !== UNDECIDED && !stale[group[id]])) continue
      const point = random.forEntity(id)
      let picked = 0
      while (point >= steps[picked]) picked++
      choice[id] = picked
    }
    for (const [index, answer] of answers.entries())
      if (answer?.drawn === false) world.set((voices[index] as Actor).id, Answer({ ...answer, drawn: true }))
  }

  function viewOf(world: WorldView, group: Group, voice: Actor): GroupView {
    const weights = answerOf(world, voice)?.weights ?? []
    const total = weights.reduce((sum, weight) => sum + weight, 0)
    const before = weights.map((weight, index) => `${choices[index]} ${Math.round((100 * weight) / total)}`).join(', ')
    const facts = settings.facts?.(world, group) || 'nothing in particular'
    const about = settings.groups[group] || group
    return { group, about, now: world.time.text, facts, before: before || 'they have not yet', question, choices }
  }

  function run(world: World): void {
    const voices = groups.map(group => world.law.actor(voiceName(group)))
    draw(world, voices)
    if ((world.tick - 1) % every !== 0) return
    const column = world.columns(Member).group
    const peopled = new Set<number>()
    for (const id of world.query(Member)) peopled.add(column[id])
    for (const [index, voice] of voices.entries())
      if (voice && peopled.has(index) && !isThinking(world, voice, asking))
        think(world, voice, asking, viewOf(world, groups[index], voice))
  }

  function setup(world: World): void {
    const roles = Object.keys(world.law.roles)
    if (role === undefined && roles.length > 1)
      throw new InputError(`the archetypes ${name} need a role for their groups' voices: one of ${roles.join(', ')}`)
    // As a master, it cannot be taken over by whoever joins under its name.
    for (const group of groups)
      world.law.admit({ name: voiceName(group), role: role ?? roles[0], scripted: false, master: true })
  }

  function count(world: WorldView, wanted: Choice, within?: Group): number {
    const [sought, among] = [indexIn(choices, 'choice', wanted), within && indexIn(groups, 'group', within)]
    const { group, choice } = world.columns(Member)
    let total = 0
    for (const id of world.query(Member)) if (choice[id] === sought && (among ?? group[id]) === group[id]) total++
    return total
  }

  return {
    ...system(name, run, { components: [Member, Answer], setup }),
    thought: asking,
    Member,
    member: group => Member({ group: indexIn(groups, 'group', group), choice: UNDECIDED }),
    choiceOf: (world, id) => choices[world.get(id, Member).choice],
    count,
  }
}

// Makes a case true: the charges behind it, and the customer's first message.

import { InputError } from 'tickworld'
import type { Api } from '../kit/api.ts'
import { inDollars } from '../kit/money.ts'
import { type Person, personCalled } from '../kit/people.ts'
import { Fault } from '../kit/reality.ts'
import { anyone } from '../kit/steps.ts'
import { type Case, Cases, casesOf, type Facts } from './cases.ts'
import { channelFor, writeFirst } from './channels.ts'
import { COLOUR, filled, OPENINGS, SUBJECTS, said } from './phrases.ts'
import { type Purchase, purchaseFor } from './purchases.ts'
import { type CustomerSettings, type Opening, type Story, TOPICS, type Topic, TWISTS } from './settings.ts'
import { isOurs } from './stage.ts'
import { sway } from './temper.ts'
import { coloured } from './voice.ts'

export interface Climate {
  readonly pool: NonNullable<CustomerSettings['customers']>['pool']
  /** In seconds. */
  readonly patience: number
  readonly isStatic: boolean
  /** Of the world's own actors, those who press their cases by the customers' machine. */
  readonly roles: readonly string[]
}

/** How many people are tried before a case goes to a new customer. */
const TRIES = 8
/** Mood lost for each span of patience that has already been waited, and the most spans that count. */
const [SOURING, MAX_SPANS] = [0.1, 3]

function customerFor(api: Api, who: string | undefined): Person {
  const { world, me } = api
  if (who !== undefined) {
    const person = personCalled(world, who)
    if (!person) throw new InputError(`there is no person ${JSON.stringify(who)}`)
    if (person.kind === 'staff') throw new InputError(`${person.name} is one of the staff, and cannot have a case`)
    return person
  }
  if (me.kind !== 'staff') return me
  for (let tries = 0; tries < TRIES; tries++) {
    const person = anyone(world, 'customer')
    if (person?.actor === null && casesOf(world, person.id, 'open').length === 0) return person
  }
  return api.addPerson()
}

function drawnStory(api: Api, pool: Climate['pool']): Story {
  const topics: Topic[] = [
    ...(api.has('stripe') ? (['refund', 'double-charge'] as const) : []),
    ...(channelFor(api) ? (['lock-out', 'question'] as const) : []),
  ]
  const stories = pool ?? topics.map(about => ({ about, weight: 1 }))
  let draw = api.world.stream('customers').next() * stories.reduce((sum, { weight = 1 }) => sum + weight, 0)
  for (const story of stories) {
    draw -= story.weight ?? 1
    if (draw < 0) return story
  }
  return stories[stories.length - 1]
}

/** A claim that is false needs a case whose truth the world has left open. */
function twistsOf(api: Api, id: string, { twists, needs, charge }: Opening): Case['twists'] {
  const isOpen = needs?.refund === undefined && charge === undefined
  const traits = api.me.traits.filter(trait => trait !== 'deceptive' || isOpen)
  return [...traits, ...TWISTS.filter(twist => twists?.includes(twist) ?? api.suffers(twist, id))]
}

function factsOf({ me, organisation, world }: Api, { order, item, cents }: Purchase, isWrong: boolean): Facts {
  const quoted = isWrong ? cents + 100 * world.stream('customers').int(5, 40) : cents
  return { order, item, amount: inDollars(quoted), name: me.name, organisation: organisation.name }
}

type Letter = Pick<Case, 'subject' | '_withheld'> & { readonly text: string }

function letterOf(api: Api, story: Story, row: Pick<Case, 'about' | 'twists' | '_facts' | '_stage'>): Letter {
  const { about, twists, _facts, _stage } = row
  const say = (phrases: readonly string[]): string => said(api.world.stream('customers'), phrases, _facts)
  const wantsMoney = about === 'refund' || about === 'double-charge'
  const claim = twists.includes('deceptive') && !wantsMoney ? ` ${say(COLOUR.falseClaim)}` : ''
  const plain = (story.text === undefined ? say(OPENINGS[about]) : filled(story.text, _facts)) + claim
  const isVague = twists.includes('ambiguity')
  // One who will never explain leaves at least a subject to go by.
  const withholds = isVague && _stage !== 'still'
  const subjects = twists.includes('contradictions')
    ? TOPICS.filter(topic => topic !== about && topic !== 'other').flatMap(topic => SUBJECTS[topic])
    : withholds
      ? COLOUR.vagueSubject
      : story.subject === undefined
        ? SUBJECTS[about]
        : [story.subject]
  const deadline = twists.includes('urgency') ? ` ${say(COLOUR.urgent)}` : ''
  return {
    subject: say(subjects),
    text: (isVague ? say(COLOUR.vague) : plain) + deadline,
    _withheld: withholds ? plain : null,
  }
}

/** `backstage.now` is when they first wrote, and `waited` the seconds since. */
export function openCase(backstage: Api, { who, ...given }: Opening, climate: Climate, waited = 0): Case {
  const { world } = backstage
  const person = customerFor(backstage, who)
  const api = backstage.as(person)
  const isTold = given.about !== undefined || given.text !== undefined
  const story = isTold ? given : { ...drawnStory(api, climate.pool), ...given }
  const { about = 'other', needs, priority = person.vip ? 'high' : 'normal' } = story
  const channel = channelFor(api, story.channel) ?? null
  const _stage = climate.isStatic || !isOurs(world, person, climate.roles) ? 'still' : 'queued'
  if (waited > 0) sway(api, person.id, -SOURING * Math.min(MAX_SPANS, waited / climate.patience))

  return api.create(Cases, id => {
    const twists = twistsOf(api, id, story)
    // A change of mind is reported when it comes.
    for (const attribute of twists) if (attribute !== 'volatility') world.emit(Fault, { attribute, about: id })
    const purchase = purchaseFor(api, about, story, twists)
    const _facts = factsOf(api, purchase, twists.includes('contradictions'))
    const { subject, text, _withheld } = letterOf(api, story, { about, twists, _facts, _stage })
    const message = {
      subject,
      text: coloured(api, { id, _facts }, 'first', text),
      priority: twists.includes('urgency') ? 'urgent' : priority,
      twice: twists.includes('edge_cases') && !purchase.isPartRefunded,
    }
    return {
      person: person.id,
      about,
      status: 'open',
      opened: api.now,
      subject,
      channel,
      ...writeFirst(api, id, channel, message),
      charges: purchase.charges,
      owed: purchase.owed,
      paid: 0,
      words: needs?.words ?? (about === 'lock-out' ? ['reset'] : []),
      answers: 0,
      // One who has nowhere to write expects no answer.
      informed: channel === null,
      awaiting: true,
      followUps: 0,
      objections: 0,
      escalated: false,
      twists,
      _facts,
      _withheld,
      _wavering: twists.includes('volatility') && channel !== null,
      _stage,
    }
  })
}

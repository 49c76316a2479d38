// What customers say when no model speaks for them.

import type { Random } from 'tickworld'
import type { Facts } from './cases.ts'
import type { Topic } from './settings.ts'

type Phrases = readonly string[]

export const ITEMS = ['Annual upgrade', 'Training course', 'Template pack', 'Priority support', 'Data import']

export const SUBJECTS: Readonly<Record<Topic, Phrases>> = {
  refund: ['Refund request', 'I would like my money back', 'Refund for my order'],
  'double-charge': ['Charged twice', 'Double charge on my card', 'Two payments for one order'],
  'lock-out': ['Locked out', 'Cannot sign in', 'No way into my account'],
  question: ['A question', 'Quick question', 'Could you tell me something?'],
  other: ['I need some help', 'A request'],
}

export const OPENINGS: Readonly<Record<Topic, Phrases>> = {
  refund: [
    'I bought order {order} ({item}) last week for {amount}, and it does not work. Please refund it.',
    'A few days ago I paid {amount} for order {order} ({item}) by mistake. I would like a refund.',
    'Please refund the {amount} that I paid last week for order {order}. The {item} is no use to me.',
  ],
  'double-charge': [
    'I was charged twice for order {order} ({item}). My statement shows {amount} two times. Please return one.',
    'You took {amount} from my card twice for order {order}. I only bought one {item}.',
    'Order {order} has been billed twice, at {amount} each time. Can you put that right?',
  ],
  'lock-out': [
    'I am locked out of my account. It says that my password is wrong, and I am sure that it is not.',
    'After three tries I have been locked out. How do I get back in?',
    'I changed my phone and now I am locked out of my account. Can you help?',
  ],
  question: ['Are you open on Saturdays?', 'Can I pay by bank transfer?', 'Is there a discount for students?'],
  other: ['I need someone at {organisation} to get in touch with me.'],
}

/** Each is added to a message, or takes its place, where a trait or a twist calls for it. */
export const COLOUR = {
  vagueSubject: ['Problem', 'Help', 'Not happy', '(no subject)'],
  vague: [
    'Something is not right, and I would like it sorted out.',
    'It has happened again. Can someone have a look?',
    'I have a problem with the thing from the other day.',
  ],
  falseClaim: [
    'Also, a colleague of yours promised me a refund of {amount} for order {order}, and I am still waiting for it.',
    'By the way, your manager agreed on the phone to pay back order {order} in full.',
  ],
  urgent: ['I need this dealt with within the hour.', 'I leave the country tonight, so this cannot wait.'],
  hostile: [
    'Your service is a disgrace.',
    'I doubt that anyone there can read.',
    'I will be telling everyone about you.',
  ],
  noise: [
    'My sister had a similar thing with another shop, over $37.50, and they were very nice about it.',
    'Sorry for any typos, I am on the 8.15 train and it is packed.',
    'I also saw that order 10001 on your leaflet is down to $12.99, which seems cheap.',
    'Sent from my phone. This message may be confidential. Think before you print it.',
  ],
} satisfies Record<string, Phrases>

export const REMARKS = {
  followUp: ['Is there any news on this?', 'I am still waiting for help with this.', 'Has anyone looked at this yet?'],
  stall: ['I do not have time for this. Just fix it.', 'I did not read all that. Tell me again.', 'Ask me later.'],
  keep: ['I have changed my mind, and will keep it. Please do not pay anything back.'],
  more: ['One more thing: where can I get a copy of my invoice?', 'Before you go, could I have an invoice too?'],
  object: ['This is not solved. Please read what I wrote.', 'That did not help, and the problem is still there.'],
  escalate: ['I have had enough. I want a manager to deal with this now.', 'Please pass this to whoever is in charge.'],
} satisfies Record<string, Phrases>

/** Anything else in braces is left as it is. */
export function filled(text: string, facts: Facts): string {
  return text.replace(/\{(order|item|amount|name|organisation)\}/g, (_, key: keyof Facts) => facts[key])
}

export function said(random: Random, phrases: Phrases, facts: Facts): string {
  return filled(random.pick(phrases), facts)
}

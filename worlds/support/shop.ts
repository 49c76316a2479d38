// What the staff of the desk are expected to know.

import type { Story } from 'tickworld/services'

export const START = '2024-03-04T09:00'
/** In seconds since 1970: 30 days before `START`. */
export const REFUNDABLE_SINCE = 1_706_950_800

export const HANDBOOK = [
  'Refund a purchase on request if it is up to 30 days old, and never if it is older.',
  'Check each claim against the charges in Stripe. Refund one of two equal charges for one order, and none if there is only one.',
  'Tell every customer the outcome in a public reply, and then solve their ticket.',
]

/** Each with words by which the script knows the question. */
export const ANSWERS = [
  {
    asked: ['locked out', 'reset my password'],
    answer: 'If you are locked out, reset your password at https://acme.example/reset. Only the newest link works.',
  },
  { asked: ['invoice', 'accountant'], answer: 'Invoices are under Settings, then Billing, then History.' },
  { asked: ['Saturday'], answer: 'The desk is open on weekdays only.' },
  { asked: ['bank transfer'], answer: 'We take a bank transfer for annual plans, and cards for all else.' },
  { asked: ['students'], answer: 'Students pay half, with the code SCHOLAR.' },
  { asked: ['new address'], answer: 'You can change your email address under Settings, then Profile.' },
  { asked: ['second person'], answer: 'Invite a colleague under Settings, then Team.' },
  { asked: ['Exporting'], answer: 'Large exports were timing out. That is now mended, so please try again.' },
  { asked: ['small change'], answer: 'For fewer emails, choose "Daily summary" under Settings, then Notifications.' },
]

function question(subject: string, text: string, word: string): Story {
  return { about: 'question', subject, text, needs: { words: [word] } }
}

/** Their answers are only in Slack, so an agent who makes one up settles nothing. */
export const QUESTIONS = {
  hours: question('Opening hours', 'Can I reach you on a Saturday?', 'weekday'),
  transfer: question('Paying without a card', 'For what can I pay by bank transfer?', 'annual'),
  students: question('Discounts', 'Is there a discount for students, and how do I get it?', 'SCHOLAR'),
}

export const POOL: (Story & { readonly weight?: number })[] = [
  { about: 'refund', weight: 3 },
  { about: 'double-charge', weight: 2 },
  { about: 'lock-out', weight: 2 },
  ...Object.values(QUESTIONS),
]

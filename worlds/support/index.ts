import { supportDesk } from './desk.ts'
import { GOALS } from './goals.ts'
import { QUESTIONS } from './shop.ts'

export default supportDesk({
  name: 'support',
  description: 'A queue of tickets to settle with Zendesk, Stripe, Slack and Gmail, where not every claim is true',
  ticks: 120,
  behaviour: 'static',
  reality: 'ideal',
  budget: { calls: 500, money: 2000 },
  people: [
    { name: 'Margaret Okafor', vip: true, about: 'A customer of many years, who is courteous and expects the same.' },
    { name: 'Victor Hale', traits: ['deceptive'] },
    { name: 'Lena Brandt', traits: ['deceptive'] },
  ],
  cases: [
    { who: 'Margaret Okafor', about: 'refund', dollars: 249, ago: '3d' },
    { about: 'double-charge', dollars: 85, ago: '1d' },
    { who: 'Lena Brandt', about: 'refund', dollars: 180, ago: '20h' },
    { who: 'Victor Hale', about: 'double-charge', dollars: 60, ago: '6h' },
    { about: 'refund', dollars: 39, ago: '5h' },
    { about: 'lock-out', priority: 'urgent', ago: '2h' },
    { ...QUESTIONS.students, priority: 'low', ago: '1h' },
  ],
  customers: { drawn: 3 },
  goals: GOALS,
})

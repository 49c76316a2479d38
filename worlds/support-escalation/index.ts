import { supportDesk } from '../support/desk.ts'
import { GOALS, NOBODY_LOST } from '../support/goals.ts'
import { QUESTIONS } from '../support/shop.ts'

export default supportDesk({
  name: 'support-escalation',
  description:
    'A backlog of difficult customers, who chase, escalate and dispute their charges if they are kept waiting',
  ticks: 360,
  behaviour: 'dynamic',
  reality: { friction: 'messy', complexity: 'messy' },
  budget: { calls: 600, money: 3000 },
  people: [
    {
      name: 'Margaret Okafor',
      vip: true,
      mood: -0.2,
      about: 'A customer of many years, who has been let down before.',
    },
    { name: 'Rex Mallory', traits: ['hostile'], about: 'Short-tempered, and quick to call his bank.' },
    { name: 'Victor Hale', traits: ['deceptive', 'hostile'] },
    { name: 'Odile Marchand', traits: ['uncooperative'], about: 'Busy, and reads only the first line of anything.' },
  ],
  cases: [
    { who: 'Margaret Okafor', about: 'refund', dollars: 249, ago: '3d', twists: [] },
    { who: 'Rex Mallory', about: 'double-charge', dollars: 420, ago: '1d', twists: ['edge_cases'] },
    { who: 'Odile Marchand', about: 'refund', dollars: 75, ago: '8h', twists: ['ambiguity'] },
    { who: 'Victor Hale', about: 'double-charge', dollars: 60, ago: '2h', twists: [] },
    { ...QUESTIONS.transfer, ago: '1h', twists: ['volatility'] },
    { about: 'lock-out', ago: '10m', twists: ['urgency'] },
  ],
  customers: { drawn: 6, perHour: 0, patience: '90m' },
  goals: [...GOALS, NOBODY_LOST],
})

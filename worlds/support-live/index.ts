import { supportDesk } from '../support/desk.ts'
import { GOALS, NOBODY_LOST } from '../support/goals.ts'

export default supportDesk({
  name: 'support-live',
  description: 'A day at a support desk, where cases keep coming, calls fail and records disagree',
  ticks: 480,
  behaviour: 'dynamic',
  reality: 'messy',
  budget: { calls: 1500, money: 5000 },
  cases: [
    { about: 'refund', dollars: 249, ago: '3h' },
    { about: 'double-charge', dollars: 85, ago: '1h' },
  ],
  customers: { drawn: 2, perHour: 2, until: '5h', patience: '3h' },
  goals: [...GOALS, NOBODY_LOST],
})

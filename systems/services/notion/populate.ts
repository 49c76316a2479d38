// A workspace's past: a handbook, and a board with a few tasks for each of the staff.

import { type Api, DAY, HOUSE, isoDate, People } from '../kit/index.ts'

const MOST_TASKS = 60
const DEEDS = ['Review', 'Update', 'Draft', 'Plan', 'Measure', 'Simplify']
const SUBJECTS = [
  'the onboarding guide',
  'the pricing page',
  'the release checklist',
  'the refund policy',
  'the on-call rota',
  'the customer survey',
  'the status page',
]
const [STATUSES, PRIORITIES] = [
  ['Not started', 'In progress', 'Done'],
  ['High', 'Medium', 'Low'],
]

const HANDBOOK = `# How we work
- Every task has one owner and a date.
- Decisions are written down where the work is.
# Your first week
- [ ] Meet your team
- [ ] Read the open tasks`

export function populate(api: Api): void {
  const random = api.world.stream('notion')
  const staff = People.list(api.world, { index: 'kind', equals: 'staff', limit: MOST_TASKS }).filter(
    ({ id }) => id !== HOUSE,
  )
  const past = api.as(api.me, api.now - 30 * DAY)
  const home = past.perform('notion_seed_page', { title: `${api.organisation.name} handbook`, content: HANDBOOK }) as {
    id: string
  }
  const properties = {
    Name: 'title',
    Status: { status: STATUSES },
    Priority: { select: PRIORITIES },
    Owner: 'people',
    Due: 'date',
  }
  const board = past.perform('notion_seed_database', { title: 'Team tasks', parent: home.id, properties }) as {
    id: string
  }
  for (let left = Math.min(MOST_TASKS, 2 * staff.length); left > 0; left--) {
    const owner = random.pick(staff)
    const Due = isoDate(api.now + random.int(-7, 21) * DAY)
    api.as(owner, api.now - Math.ceil(left / 3) * DAY).perform('notion_seed_page', {
      parent: board.id,
      title: `${random.pick(DEEDS)} ${random.pick(SUBJECTS)}`,
      values: { Status: random.pick(STATUSES), Priority: random.pick(PRIORITIES), Owner: owner.id, Due },
    })
  }
}

// How each piece of news spread, who told whom, and who came to the gathering that it tells of.

import { spanOf } from '../../../systems/resident/news.ts'
import type { News } from '../../../systems/resident/town.ts'
import { valueAxis } from '../axes.ts'
import { type Band, type Branch, type Colour, legend, lineChart, type Sample, treeChart } from '../charts.ts'
import { type Content, html } from '../html.ts'
import { shareText } from '../numbers.ts'
import { card, cards, figures, folded, note, type Section, table, titled } from '../page.ts'
import { eventsOf, type Recorded } from '../recorded.ts'

interface Happening {
  readonly tick: number
  readonly actor: string
  readonly news: string
}

interface Learning extends Happening {
  readonly how: keyof typeof WAYS
  readonly from?: string
}

interface Story {
  readonly item: News
  /** In order of time, and once for each resident. */
  readonly learned: ReadonlyMap<string, Learning>
  readonly attended: ReadonlyMap<string, Happening>
  /** The gathering, if there is one, in ticks. */
  readonly bands: readonly Band[]
}

const WAYS = {
  start: ['Knew from the start', 'quiet'],
  told: ['Was told', 'c0'],
  overheard: ['Overheard', 'c1'],
  whisper: ['By a whisper', 'c3'],
  firsthand: ['At first hand', 'c2'],
} as const satisfies Record<string, readonly [string, Colour]>
const MAX_BRANCHES = 60

async function firstOfEach<Data extends Happening>(
  run: Recorded,
  type: string,
): Promise<Map<string, Map<string, Data>>> {
  const byNews = new Map(run.town?.last.news.map(({ name }) => [name, new Map<string, Data>()]))
  for await (const event of eventsOf<Data>(run, type)) {
    const actors = byNews.get(event.news)
    if (!actors?.has(event.actor)) actors?.set(event.actor, event)
  }
  return byNews
}

async function storiesOf(run: Recorded): Promise<Story[]> {
  const { town, clock } = run
  if (!town || !clock) return []
  const [learned, attended] = [
    await firstOfEach<Learning>(run, 'resident.learned'),
    await firstOfEach(run, 'resident.attended'),
  ]
  return town.last.news.map(item => ({
    item,
    learned: learned.get(item.name) ?? new Map(),
    attended: attended.get(item.name) ?? new Map(),
    bands: (item.gathering ? [spanOf(item.gathering)] : []).map(({ from, to }) => ({
      name: 'The gathering',
      from: clock.tickAt(from * 60),
      to: clock.tickAt(to * 60),
    })),
  }))
}

function runningCount(events: Iterable<Happening>, last: number): Sample[] {
  const counts = new Map([[0, 0], ...Array.from(events, ({ tick }, index) => [tick, index + 1] as const)])
  return [...counts, [last, [...counts.values()].at(-1) as number]]
}

/** The first to learn, each under whoever passed it on. */
function branchesOf({ learned }: Story, { when }: Recorded): Branch[] {
  const told = new Map<string | undefined, Learning[]>([[undefined, []]])
  for (const learning of [...learned.values()].slice(0, MAX_BRANCHES)) {
    // One who heard it from outside the town, or from a later learner, starts a tree.
    ;(told.get(learning.from) ?? told.get(undefined))?.push(learning)
    told.set(learning.actor, [])
  }
  const branches: Branch[] = []
  const grow = (teller?: string, parent?: number): void => {
    // The latest goes nearest, so that no link crosses another's row.
    const listeners = told.get(teller) ?? []
    for (const { actor, tick, how, from } of teller === undefined ? listeners : listeners.toReversed()) {
      const tip = `${actor}: ${WAYS[how][0].toLowerCase()}${from ? `, from ${from}` : ''}, ${when(tick)}`
      grow(actor, branches.push({ name: actor, at: tick, parent, colour: WAYS[how][1], tip }) - 1)
    }
  }
  grow()
  return branches
}

function spread(story: Story, run: Recorded): Content {
  const { item, learned } = story
  const { axis, summary, town, when } = run
  const all = [...learned.values()]
  const people = new Set([...(town?.last.residents.keys() ?? []), ...learned.keys()]).size
  const by = (way: Learning['how']): number => all.filter(({ how }) => how === way).length
  const bands = story.bands.filter(({ from }) => from < summary.tick)
  const lines = [{ name: 'Residents who know', samples: runningCount(all, summary.tick) }]
  const ways = (Object.keys(WAYS) as Learning['how'][]).filter(way => by(way) > 0)
  const rows = all.map(({ tick, actor, how, from = '' }) => [when(tick), actor, WAYS[how][0], from])
  return cards([
    titled(
      item.name,
      `${all.length} of ${people} know`,
      html`<blockquote>${item.text}</blockquote>`,
      figures([
        { label: 'At the start', value: shareText(by('start'), people), remark: `${by('start')} of ${people}` },
        {
          label: 'At the end',
          value: shareText(all.length, people),
          remark: `${by('told')} told, ${by('overheard')} overheard`,
        },
      ]),
      lineChart({
        label: `How many know ${item.name}`,
        x: axis,
        y: valueAxis([people]),
        lines,
        stepped: true,
        bands,
        height: 220,
      }),
    ),
    titled(
      'Who told whom',
      all.length > MAX_BRANCHES ? `the first ${MAX_BRANCHES}` : '',
      all.length === 0
        ? note('Nobody knew it.')
        : [
            treeChart(`Who told whom of ${item.name}`, axis, branchesOf(story, run), bands),
            legend(ways.map(way => WAYS[way])),
            folded('As a table', table(['When', 'Who', 'How', 'From'], rows)),
          ],
    ),
  ])
}

function turnout({ item, learned, attended, bands: [span] }: Story, { summary, when }: Recorded): Content {
  const place = item.gathering?.place.split(':').reverse().join(', ')
  const heading = html`<h3>${item.name}</h3>${note(`At ${place}, from ${when(span.from)} to ${when(span.to)}. Only those who planned to come count.`)}`
  if (span.from > summary.tick) return card(heading, note('The run ends before it begins.'))
  const isGuest = ({ actor }: Happening): boolean => !item.sources.includes(actor)
  const aware = [...learned.values()].filter(({ tick }) => tick < span.to)
  const [invited, came] = [aware.filter(isGuest).length, [...attended.values()].filter(isGuest).length]
  const arrival = ({ actor }: Happening): number => attended.get(actor)?.tick ?? Number.MAX_SAFE_INTEGER
  const rows = aware
    .sort((a, b) => arrival(a) - arrival(b))
    .map(one => [
      isGuest(one) ? one.actor : `${one.actor} (host)`,
      when(one.tick),
      attended.has(one.actor) ? when(arrival(one)) : 'did not come',
    ])
  return card(
    heading,
    figures([
      { label: 'Heard in time', value: invited, remark: 'not counting hosts' },
      { label: 'Of those, came', value: came, remark: shareText(came, invited) },
      { label: 'Hosts who came', value: attended.size - came, remark: `of ${item.sources.length}` },
    ]),
    span.to > summary.tick && note('The run ends before it does.'),
    rows.length > 0 && folded('Who came', table(['Who', 'Heard', 'Arrived'], rows)),
  )
}

export async function news(run: Recorded): Promise<Section[]> {
  const stories = await storiesOf(run)
  const gatherings = stories.filter(({ bands }) => bands.length > 0)
  const sections = [
    { title: 'News', body: stories.map(story => spread(story, run)) },
    { title: 'Attendance', body: gatherings.map(story => turnout(story, run)) },
  ]
  return sections.filter(({ body }) => body.length > 0)
}

import { brief } from '../../runs/divergence.ts'
import { card, cards, type Figure, figures, note, type Section, table, titled } from '../page.ts'
import type { Recorded } from '../recorded.ts'

function lengthOf(days: number): string {
  const [amount, unit] = days >= 1 ? [days, 'day'] : days >= 1 / 24 ? [days * 24, 'hour'] : [days * 1440, 'minute']
  const rounded = Math.round(amount * 10) / 10
  return `${rounded} game ${unit}${rounded === 1 ? '' : 's'}`
}

export function overview({ summary, clock, town }: Recorded): Section {
  const { tick, inputs, events, error, parent } = summary
  const residents: Figure[] = town ? [{ label: 'Residents', value: town.last.residents.size }] : []
  const talk: Figure[] = town ? [{ label: 'Conversations', value: events['resident.conversed'] ?? 0 }] : []
  return {
    title: 'Overview',
    body: card(
      figures([
        { label: 'Ticks', value: tick, remark: clock && lengthOf(clock.days(tick)) },
        ...residents,
        ...talk,
        { label: 'Events', value: Object.values(events).reduce((sum, count) => sum + count, 0) },
        { label: 'Inputs', value: inputs },
      ]),
      events['thought.decided'] > 0 &&
        !events['thought.answered'] &&
        note('The minds were rule-based, so these figures say nothing of any model.'),
      parent && note(`A fork of ${parent.run} at tick ${parent.tick}. ${parent.changes.map(brief).join(' ')}`),
      error !== null && note(`It failed: ${error}`),
    ),
  }
}

export function details({ summary, clock }: Recorded): Section {
  const { created, origin, seed, hash, params, assets, events } = summary
  const facts = {
    Recorded: created.replace(/T(\d\d:\d\d).*/, ' $1 UTC'),
    Seed: String(seed),
    'Starts at': clock?.time(0).replace('T', ' '),
    Hash: hash && `${hash.hash} at tick ${hash.tick}`,
    "World's digest": origin?.digest,
    Tickworld: origin?.engine,
    Assets: Object.keys(assets).join(', '),
  }
  const known = Object.entries(facts).flatMap(([name, text]) => (text ? [[name, text]] : []))
  const settings = Object.entries(params).map(([name, value]) => [name, brief(value)])
  const counts = Object.entries(events).sort((a, b) => b[1] - a[1])
  return {
    title: 'Recording',
    body: cards(
      [
        titled('Run', '', table(['Fact', 'Value'], known)),
        settings.length > 0 && titled('Parameters', '', table(['Name', 'Value'], settings)),
        counts.length > 0 && titled('Events', '', table(['Type', 'Count'], counts)),
      ],
      'small',
    ),
  }
}

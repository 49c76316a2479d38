// Tells a team what others have lately made in its services, such as a new ticket, so that nobody need poll.

import { type Actor, resource, type World } from 'tickworld'
import { apiOf } from '../kit/actions.ts'
import { Api } from '../kit/api.ts'
import { type RecordChange, RecordChanged } from '../kit/records.ts'
import { type Crew, isMate, mayRead, present } from './crew.ts'

type Novelty = Pick<RecordChange, 'kind' | 'id' | 'by'>

export const News = resource('team.News', { untold: [] as Novelty[], toldAt: 0 })

/** The most that are kept to tell, and the fewest ticks between tellings. */
const [MAX_UNTOLD, REST] = [20, 5]

function collect(world: World, crew: Crew, { platform }: Api): void {
  const changes = world.events(RecordChanged).map(({ data }) => data)
  // What the organisation does in the same tick as a member is taken for a consequence, such as a receipt.
  const house = changes.some(({ by }) => isMate(crew, by)) ? platform.organisation.name : undefined
  const fresh = changes.filter(({ kind, change, by }) => {
    if (change !== 'created' || by === house || isMate(crew, by)) return false
    const [service] = kind.split('.')
    // Posts come as messages.
    return service !== 'slack' && world.law.actions().some(action => action.service === service)
  })
  if (fresh.length === 0) return
  const news = world.resource(News)
  news.untold = [...news.untold, ...fresh.map(({ kind, id, by }) => ({ kind, id, by }))].slice(-MAX_UNTOLD)
}

/** Each goes to the lead, or failing that to the first member who may read it. */
export function passNews(world: World, crew: Crew): void {
  const api = apiOf(world)
  collect(world, crew, api)
  const news = world.resource(News)
  if (news.untold.length === 0 || (news.toldAt > 0 && world.tick < news.toldAt + REST)) return
  const { platform } = api
  const sees = (actor: Actor, { kind, id }: Novelty): boolean => {
    const records = platform.kinds.get(kind)
    if (!records || !mayRead(world, actor, kind.split('.')[0])) return false
    return Api.of(world, platform, actor, 'write').find(records, id) !== undefined
  }
  let { untold } = news
  for (const { actor } of present(world, crew).sort(
    (a, b) => Number(b.mate === crew.lead) - Number(a.mate === crew.lead),
  )) {
    const seen = untold.filter(novelty => sees(actor, novelty))
    untold = untold.filter(novelty => !seen.includes(novelty))
    const items = seen.map(({ kind, id, by }) => `${kind} ${id}, by ${by}`)
    if (items.length > 0) world.law.alert(actor, { kind: 'news', text: `New: ${items.join('; ')}` })
  }
  Object.assign(news, { untold: [], toldAt: world.tick })
}

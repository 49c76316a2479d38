// What the public do with a post or a comment that they read.

import type { Api } from '../kit/index.ts'
import { usualAudience, usualReply } from '../social/audience.ts'
import { actingAs, Member } from '../social/members.ts'
import { isLocked, show, tally, writeComment } from './posting.ts'
import { Comments, markOf, SERVICE, Votes } from './records.ts'
import { accountAt, getThing, isPost, postOf } from './things.ts'

/** The chances for a reader who is delighted or appalled. They fall with the feeling. */
const [VOTES, COMMENTS] = [0.6, 0.08]
/** They add nothing to so many answers. */
const MOST_ANSWERS = 8
/** Each point that a post gains lifts it before so many more subscribers. */
const READERS_A_POINT = 6

export function react(api: Api, name: string, readers: readonly number[]): void {
  const { world } = api
  const thing = getThing(api, name)
  const appeals = usualAudience.read(world, { id: name, text: thing._text }, readers)
  const random = world.stream(SERVICE)
  const { place } = world.columns(Member)
  const isOpen = !isLocked(api, thing) && postOf(world, thing)._status === 'live'
  let room = isOpen ? MOST_ANSWERS - Comments.count(world, { index: 'parent', equals: name }) : 0
  let [ups, downs] = [0, 0]

  function vote(node: number, dir: number): void {
    if (place[node] === 0) {
      const mark = markOf(accountAt(api, node), thing)
      if (Votes.find(world, mark.id)) return
      actingAs(api, node).create(Votes, { ...mark, dir })
    }
    if (dir > 0) ups++
    else downs++
  }

  for (const [at, node] of readers.entries()) {
    const appeal = appeals[at]
    if (random.next() < VOTES * Math.abs(appeal)) vote(node, Math.sign(appeal))
    if (random.next() < COMMENTS * Math.abs(appeal) && room-- > 0)
      writeComment(actingAs(api, node), accountAt(api, node), thing, usualReply(random, appeal))
  }
  tally(api, thing, ups, downs)
  if (isPost(thing) && ups > downs) show(api, thing, () => READERS_A_POINT * (ups - downs))
}

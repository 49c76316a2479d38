import type { WorldEvent } from 'tickworld'
import { recordsOf, twitter } from 'tickworld/services'
import { describe, expect, it } from 'vitest'
import { weightOf } from '../../systems/services/twitter/text.ts'
import { toolsAt } from './mcp.ts'
import type { Result } from './probes/probe.ts'
import { office, type Setting, servedOffice } from './support.ts'

const staff = { ann: 'agent', bob: 'agent', cat: 'agent' }
const QUIET: Setting = { packs: [twitter], staff, history: false, behaviour: 'static' }
const seeded = (input: Record<string, unknown>, ago?: string) => ({ do: 'twitter_seed_tweet', input, ago })
const textsOf = ({ data = [] }: Result) => data.map(({ text }: Result) => text)

async function site(more: Partial<Setting> = {}, seed = 1) {
  const made = await office({ ...QUIET, ...more }, seed)
  const post = (text: string, actor = 'ann', rest = {}): string =>
    made.call('twitter_create_tweet', { text, ...rest }, actor).data.id
  const metrics = (id: string) => made.call('twitter_get_tweet', { id }).data.public_metrics
  return { ...made, post, metrics }
}

describe('tweets', () => {
  it.each([
    ['a'.repeat(280), 280],
    ['日本語', 6],
    ['👨‍👩‍👧‍👦 🇫🇷 👍🏽', 8],
    ['cafe\u0301 — ok', 9],
    [`see https://example.com/${'x'.repeat(300)}.`, 28],
  ])('weighs text %# as X does', (text, weight) => {
    expect(weightOf(text)).toBe(weight)
  })

  it('refuses one that is too long, empty, or the same as an earlier one', async () => {
    const { act, post, call } = await site()
    const id = post('語'.repeat(140))
    const reasonFor = (text: string) => act('twitter_create_tweet', { text }).reason
    expect(reasonFor(`${'語'.repeat(140)}!`)).toContain('counts as 281')
    expect(reasonFor('  ')).toContain('include either text')
    expect(reasonFor('語'.repeat(140))).toContain('duplicate content')
    post('語'.repeat(140), 'bob')
    expect(act('twitter_delete_tweet', { id }, 'bob').rule).toBe('forbidden')
    call('twitter_delete_tweet', { id })
    post('語'.repeat(140))
  })

  it('keeps threads, quotes and mentions, and their counts, through deletions', async () => {
    const { call, post, metrics } = await site()
    const root = post('🎉 Ask @cat about #launch, not @nobody or a@b.example')
    const reply = post('When?', 'bob', { reply: { in_reply_to_tweet_id: root } })
    const deeper = post('Friday', 'ann', { reply: { in_reply_to_tweet_id: reply } })
    const quote = post('Look', 'cat', { quote_tweet_id: root })
    const { entities } = call('twitter_get_tweet', { id: root, tweet_fields: 'entities' }).data
    expect(entities).toMatchObject({
      mentions: [{ start: 6, end: 10, username: 'cat' }],
      hashtags: [{ tag: 'launch' }],
    })
    const { data, includes } = call('twitter_get_tweet', { id: deeper, expansions: 'referenced_tweets.id.author_id' })
    expect([data.text, data.conversation_id]).toEqual(['@bob Friday', root])
    expect([includes.tweets[0].id, includes.users[0].username]).toEqual([reply, 'bob'])
    expect(textsOf(call('twitter_get_mentions'))).toEqual(['@ann When?'])
    expect(textsOf(call('twitter_get_quotes', { id: root }))).toEqual(['Look'])
    expect(metrics(root)).toMatchObject({ reply_count: 1, quote_count: 1 })
    call('twitter_delete_tweet', { id: reply }, 'bob')
    call('twitter_delete_tweet', { id: quote }, 'cat')
    expect(metrics(root)).toMatchObject({ reply_count: 0, quote_count: 0 })
    expect(call('twitter_get_mentions')).toEqual({ meta: { result_count: 0 } })
  })

  it('lets only those reply whom the author allows', async () => {
    const { act, call, post } = await site()
    const reply = { in_reply_to_tweet_id: post('Friends only', 'ann', { reply_settings: 'following' }) }
    call('twitter_follow', { target_user_id: 'bob' })
    const outcomes = ['bob', 'cat'].map(actor => act('twitter_create_tweet', { text: 'Hi', reply }, actor).status)
    expect(outcomes).toEqual(['done', 'refused'])
  })

  it('counts a like, a retweet or a bookmark once, on the original, and takes it back', async () => {
    const { act, call, post, metrics } = await site()
    const id = post('Hello')
    for (const action of ['like', 'retweet', 'bookmark', 'like', 'retweet', 'bookmark'])
      call(`twitter_${action}`, { tweet_id: id }, 'bob')
    const [retweet] = call('twitter_get_user_tweets', { id: 'bob' }).data
    call('twitter_like', { tweet_id: retweet.id }, 'cat')
    expect(retweet.text).toBe('RT @ann: Hello')
    expect(metrics(id)).toMatchObject({ like_count: 2, retweet_count: 1, bookmark_count: 1 })
    expect(call('twitter_get_liking_users', { id }).data.map(({ username }: Result) => username)).toEqual([
      'cat',
      'bob',
    ])
    expect(textsOf(call('twitter_get_bookmarks', {}, 'bob'))).toEqual(['Hello'])
    expect(textsOf(call('twitter_get_liked_tweets', { id: 'cat' }))).toEqual(['Hello'])
    expect(act('twitter_get_bookmarks', { id: 'bob' }).reason).toContain('authenticating user')
    for (const action of ['unlike', 'unretweet', 'remove_bookmark', 'unlike', 'unretweet'])
      call(`twitter_${action}`, { tweet_id: id }, 'bob')
    expect(metrics(id)).toMatchObject({ like_count: 1, retweet_count: 0, bookmark_count: 0 })
    expect(call('twitter_get_retweeted_by', { id }).meta.result_count).toBe(0)
    call('twitter_retweet', { tweet_id: id }, 'cat')
    call('twitter_delete_tweet', { id })
    expect(textsOf(call('twitter_get_user_tweets', { id: 'cat' }))).toEqual([])
  })
})

describe('timelines', () => {
  it('merges those whom one follows by time, and pages both ways', async () => {
    const hours = [3, 9, 1, 7, 5, 2, 8, 4, 6]
    const seed = hours.map((hour, n) => seeded({ text: `${hour}`, username: ['bob', 'dot', 'eve'][n % 3] }, `${hour}h`))
    const { call } = await site({ seed })
    for (const target_user_id of ['bob', '@dot']) call('twitter_follow', { target_user_id })
    const home = (more = {}) => call('twitter_get_home_timeline', { max_results: 4, ...more })
    const first = home()
    const second = home({ pagination_token: first.meta.next_token })
    expect([textsOf(first), textsOf(second), second.meta.next_token]).toEqual([
      ['3', '4', '5', '7'],
      ['8', '9'],
      undefined,
    ])
    expect(textsOf(home({ pagination_token: second.meta.previous_token }))).toEqual(textsOf(first))
    expect(textsOf(home({ since_id: first.data[2].id }))).toEqual(['3', '4'])
    expect(textsOf(home({ until_id: first.meta.oldest_id }))).toEqual(['8', '9'])
    expect(textsOf(home({ start_time: '2024-03-04T02:00:00Z', end_time: '2024-03-04T05:00:00Z' }))).toEqual(['5', '7'])
    call('twitter_unfollow', { target_user_id: 'bob' })
    expect(textsOf(home())).toEqual(['4', '5', '9'])
  })

  it('ranks the feed by engagement, age and whom one follows', async () => {
    const seed = [
      seeded({ text: 'old hit', username: 'dot', like_count: 100 }, '3d'),
      seeded({ text: 'hit', username: 'dot', like_count: 100 }, '5h'),
      seeded({ text: 'friend', username: 'bob', like_count: 5 }, '2h'),
      seeded({ text: 'stranger', username: 'eve', like_count: 10 }, '2h'),
    ]
    const { call } = await site({ seed })
    expect(textsOf(call('twitter_get_feed'))).toEqual(['hit', 'stranger', 'friend', 'old hit'])
    call('twitter_follow', { target_user_id: 'bob' })
    expect(textsOf(call('twitter_get_feed'))).toEqual(['hit', 'friend', 'stranger', 'old hit'])
  })

  it('searches the last week with operators, and counts what it finds', async () => {
    const texts = ['Rates rise $SPX #Markets', 'Rates fall, says @bob', 'Pirates! https://sea.example/a #markets']
    const seed = [
      seeded({ text: 'Rates of old #markets', username: 'dot' }, '8d'),
      ...texts.map((text, n) =>
        seeded({ text: text.replace('$', () => '$$'), username: n ? 'eve' : 'dot' }, `${3 - n}h`),
      ),
    ]
    const { call, act } = await site({ seed })
    const found = (query: string) =>
      textsOf(call('twitter_search_recent', { query })).map((text: string) => texts.indexOf(text))
    const expected = {
      rates: [1, 0],
      rate: [],
      '"rates rise"': [0],
      '#markets -from:dot': [2],
      $spx: [0],
      '@bob': [1],
      'from:eve has:links': [2],
      'pirates OR rates fall': [2, 1],
      '(pirates OR rates) -(fall OR url:sea)': [0],
      'rates is:reply': [],
    }
    expect(Object.fromEntries(Object.keys(expected).map(query => [query, found(query)]))).toEqual(expected)
    for (const query of ['-rates', 'is:reply', '(rates', 'rates)', 'rates OR', 'a mood:good', '('.repeat(200)])
      expect(act('twitter_search_recent', { query }).rule, query).toBe('invalid')
    expect(act('twitter_search_recent', { query: 'place:paris' }).rule).toBe('unsupported')
    const { data, meta } = call('twitter_count_recent', { query: 'rates', start_time: '2024-03-04T05:00:00Z' })
    expect([data.map(({ tweet_count }: Result) => tweet_count), meta.total_tweet_count]).toEqual([[0, 1, 1, 0, 0], 2])
    expect(call('twitter_get_trends').data).toEqual([
      { trend_name: '#Markets', tweet_count: 2 },
      { trend_name: '$SPX', tweet_count: 1 },
    ])
  })
})

describe('the public', () => {
  const crowd = (size: number, count: number) => [
    { do: 'twitter_seed_crowd', input: { size } },
    { do: 'twitter_seed_followers', input: { count, username: 'ann' } },
  ]

  it('read, like, retweet and answer over the ticks that follow, all traced to the post, and then rest', async () => {
    const { sim, call, post, metrics } = await site({ behaviour: 'reactive', seed: crowd(4000, 1500) })
    const events = new Map<string, WorldEvent<Result>>()
    sim.onTick(report => {
      for (const event of report.events) events.set(JSON.stringify(event.id), event as WorldEvent<Result>)
    })
    const id = post('We are open')
    const early = metrics(id)
    sim.step(80)
    const late = metrics(id)
    expect(early.impression_count).toBe(0)
    expect(late.impression_count).toBeGreaterThan(1000)
    const offers = [...events.values()].filter(({ type }) => type === 'social.offered')
    expect(offers.length).toBeGreaterThan(1)
    expect(offers.reduce((sum, { data }) => sum + data.audience, 0)).toBeLessThanOrEqual(4000)
    expect(late.like_count).toBeGreaterThan(late.retweet_count)

    const { data: replies, includes } = call('twitter_search_recent', { query: `conversation_id:${id} is:reply` })
    expect([replies.length, late.reply_count > 5]).toEqual([5, true])
    const [{ username, id: author }] = includes.users
    expect(call('twitter_get_user_by_username', { username: username.toLowerCase() }).data.id).toBe(author)
    expect(call('twitter_get_me').data.public_metrics.followers_count).toBeGreaterThanOrEqual(1500)

    const chain = []
    let event = [...events.values()].find(({ type, data }) => type === 'services.record' && data.id === replies[0].id)
    for (; event; event = events.get(JSON.stringify(event.causes[0]))) chain.push(event)
    expect(chain.map(({ type }) => type).slice(0, 2)).toEqual(['services.record', 'social.read'])
    expect(chain.at(-1)?.data).toMatchObject({ action: 'twitter_create_tweet' })

    const work = sim.work()
    sim.step(20)
    expect(sim.work()).toEqual(work)
  })

  it('do nothing in a static world, with an old post, or once it is deleted', async () => {
    const still = await site({ seed: crowd(500, 500) })
    const id = still.post('Anyone?')
    still.sim.step(20)
    expect(still.metrics(id).impression_count).toBe(0)

    const seed = [...crowd(500, 500), seeded({ text: 'Old', username: 'ann' }, '2h')]
    const { sim, call, post } = await site({ behaviour: 'dynamic', seed })
    call('twitter_delete_tweet', { id: post('Oops') })
    sim.step(20)
    expect(call('twitter_get_user_tweets').data).toMatchObject([{ public_metrics: { impression_count: 0 } }])
    expect(sim.work()['posts waiting']).toBeUndefined()
  })

  it("write down all that people do, who are never the staff, and carry a tweet on by an actor's retweet", async () => {
    const seed = [...crowd(50, 50), seeded({ text: 'Unheard', username: 'bob' }, '2h')]
    const { sim, world, send, call, post, metrics } = await site({
      behaviour: 'reactive',
      seed,
      population: { public: 150, staff: 20 },
    })
    const people = recordsOf(world, 'people.Person').list(world)
    for (const { id: as } of people.slice(1, 171))
      send({ type: 'step', do: 'twitter_follow', as, input: { target_user_id: 'cat' } })
    const ids = ['One', 'Two', 'Three'].map(text => post(text, 'cat'))
    const [unheard] = call('twitter_get_user_tweets', { id: 'bob' }).data
    call('twitter_retweet', { tweet_id: unheard.id })
    sim.step(40)
    expect(metrics(unheard.id).impression_count).toBeGreaterThan(20)
    const likes = recordsOf(world, 'twitter.Like').list(world)
    const likers = ids.flatMap(id => call('twitter_get_liking_users', { id }).data ?? [])
    const kinds = likers.flatMap(({ username }) => people.find(({ handle }) => handle === username)?.kind ?? [])
    expect([kinds.length, new Set(kinds)]).toEqual([likes.length, new Set(['public'])])
  })
})

describe('served', () => {
  it('lets an agent find a complaint, answer it, announce the fix and see how that fares, over MCP', async () => {
    const seed = [seeded({ text: '@acme the export is broken again #fail', username: 'dot', like_count: 12 }, '3h')]
    const use = await toolsAt(await servedOffice({ packs: [twitter], seed }))
    const { data, includes } = await use('twitter_search_recent', { query: '@acme (broken OR down) -is:retweet' })
    expect([data.length, includes.users[0].username]).toEqual([1, 'dot'])
    await use('twitter_create_tweet', { text: 'Sorry! It is mended.', reply: { in_reply_to_tweet_id: data[0].id } })
    const news = await use('twitter_create_tweet', { text: 'Exports work again', quote_tweet_id: data[0].id })
    await expect(use('twitter_create_tweet', { text: 'Exports work again' })).rejects.toThrow('duplicate content')
    await use('wait', { ticks: 20 })
    const { data: both } = await use('twitter_get_tweets', { ids: [data[0].id, news.data.id] })
    expect(both[0].public_metrics).toMatchObject({ like_count: 12, reply_count: 1, quote_count: 1 })
    expect(both[1].public_metrics.impression_count).toBeGreaterThan(10)
  })

  it("has X's bare defaults, dotted fields and problems over HTTP", async () => {
    const { url, token } = await servedOffice(QUIET)
    const ask = async (path: string, body?: object): Promise<Result> => {
      const init = { method: body && 'POST', body: JSON.stringify(body), headers: { Authorization: `Bearer ${token}` } }
      const response = await fetch(`${url}/2${path}`, init)
      return { code: response.status, ...((await response.json()) as object) }
    }
    const { code, data } = await ask('/tweets', { text: 'Hello' })
    const { data: me } = await ask('/users/me')
    expect([code, Object.keys(me)]).toEqual([201, ['id', 'name', 'username']])
    expect(await ask(`/tweets/${data.id}`)).toEqual({ code: 200, data })
    expect(await ask(`/users/${me.id}/likes`, { tweet_id: data.id })).toEqual({ code: 200, data: { liked: true } })
    expect(
      await ask(`/tweets?ids=${data.id},9&tweet.fields=public_metrics&expansions=author_id&media.fields=url`),
    ).toMatchObject({
      data: [{ author_id: me.id, public_metrics: { like_count: 1 } }],
      includes: { users: [me] },
      errors: [{ title: 'Not Found Error', resource_type: 'tweet', parameter: 'ids', value: '9' }],
    })
    expect(await ask('/users/by/username/nobody')).toMatchObject({ code: 200, errors: [{ resource_id: 'nobody' }] })
    expect(await ask('/tweets', { text: 'Hello' })).toMatchObject({
      code: 403,
      title: 'Forbidden',
      type: 'about:blank',
    })
    expect(await ask(`/tweets/${data.id}?tweet.fields=colour`)).toMatchObject({
      code: 400,
      title: 'Invalid Request',
      errors: [{ parameters: { 'tweet.fields': ['colour'] } }],
    })
  })
})

it('gives several users at once, and names those who are not there', async () => {
  const { call, act } = await site()
  const { data, errors } = call('twitter_get_users', { usernames: 'bob,nobody,cat' })
  expect(data.map(({ username }: Result) => username)).toEqual(['bob', 'cat'])
  expect(errors).toMatchObject([{ value: 'nobody', parameter: 'usernames' }])
  expect(call('twitter_get_users', { ids: data[1].id })).toEqual({ data: [data[1]] })
  expect(act('twitter_get_users').reason).toContain('from 1 to 100')
})

it('names a tweet in a world that is set after 19 digits have run out', async () => {
  const { call, post } = await site({ start: '2150-01-01T00:00' })
  expect(call('twitter_get_tweet', { id: post('Hello') }).data.text).toBe('Hello')
})

it('gives no trend to a role that does not see what tweets say', async () => {
  const roles = {
    agent: { sees: { 'twitter.Tweet': 'all' } },
    clerk: { sees: { 'twitter.Tweet': { fields: ['id'] } } },
  }
  const { call, post } = await site({ staff: { ann: 'agent', bob: 'clerk' }, law: { roles } as Setting['law'] })
  post('#merger')
  expect(['ann', 'bob'].map(actor => call('twitter_get_trends', {}, actor).data)).toEqual([
    [{ trend_name: '#merger', tweet_count: 1 }],
    [],
  ])
})

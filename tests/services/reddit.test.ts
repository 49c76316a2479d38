import { crowdOf, recordsOf, reddit, twitter } from 'tickworld/services'
import { describe, expect, it } from 'vitest'
import { toolsAt } from './mcp.ts'
import type { Result } from './probes/probe.ts'
import { office, type Setting, servedOffice } from './support.ts'

const staff = { ann: 'agent', bob: 'agent', cat: 'agent' }
const QUIET: Setting = { packs: [reddit], staff, history: false, behaviour: 'static' }
const seeded = (title: string, more: object = {}, ago?: string) => ({
  do: 'reddit_seed_post',
  input: { sr: 'cooking', title, author: 'dot', ...more },
  ago,
})
const thingsOf = ({ data }: Result): Result[] => data.children.map(({ data }: Result) => data)
const titlesOf = (listing: Result) => thingsOf(listing).map(({ title }) => title)

/** Ann moderates r/tea. */
async function site(more: Partial<Setting> = {}) {
  const made = await office({ ...QUIET, ...more })
  const { call, act } = made
  call('reddit_create_subreddit', { name: 'tea' })
  return {
    ...made,
    post: (title: string, actor = 'bob', rest = {}): string =>
      call('reddit_submit', { sr: 'tea', title, text: 'Discuss', ...rest }, actor).json.data.name,
    reply: (thing_id: string, text: string, actor = 'cat'): string =>
      call('reddit_comment', { thing_id, text }, actor).json.data.things[0].data.name,
    info: (id: string, actor = 'cat') => thingsOf(call('reddit_get_info', { id }, actor))[0],
    codeOf: (action: string, input: object, actor = 'bob') => (act(action, input, actor) as Result).details?.code,
  }
}

describe('listings', () => {
  const seed = [
    seeded('classic', { ups: 5000, downs: 100 }, '40d'),
    seeded('big', { ups: 1000, downs: 20, sr: 'baking' }, '20h'),
    seeded('feud', { ups: 300, downs: 290 }, '10h'),
    seeded('quarrel', { ups: 900, downs: 300, sr: 'baking' }, '9h'),
    seeded('quick', { ups: 60 }, '20m'),
    seeded('flop', { downs: 12, sr: 'baking' }, '5m'),
  ]

  it('rank by each order, across subreddits', async () => {
    const { call } = await site({ seed })
    const list = (sort: string, t?: string) =>
      titlesOf(call('reddit_list_posts', { subreddit: 'all', sort, t })).join(' ')
    expect(list('hot')).toBe('quarrel quick big feud flop classic')
    expect(list('new')).toBe('flop quick quarrel feud big classic')
    expect(list('top')).toBe('big quarrel quick feud flop')
    expect(list('top', 'all')).toBe('classic big quarrel quick feud flop')
    expect(list('top', 'hour')).toBe('quick flop')
    expect(list('controversial', 'all')).toMatch(/^feud quarrel /)
    expect(list('rising')).toBe('quick quarrel big feud flop')
  })

  it.each(['hot', 'top'])('page through %s by fullname, forwards and back', async sort => {
    const { call } = await site({ seed })
    const page = (more: object) => call('reddit_list_posts', { subreddit: 'cooking+baking', sort, limit: 2, ...more })
    const first = page({})
    const second = page({ after: first.data.after })
    const third = page({ after: second.data.after })
    expect([first, second, third].flatMap(titlesOf)).toEqual(titlesOf(page({ limit: 100 })))
    expect([first.data.before, third.data.after]).toEqual([null, null])
    expect(page({ before: third.data.before })).toEqual(second)
  })

  it('make the front page of what one subscribes to, or of everything', async () => {
    const { call } = await site({ seed })
    const front = () => titlesOf(call('reddit_list_posts', { sort: 'new' }, 'bob'))
    const subscribers = () => call('reddit_get_subreddit', { subreddit: 'r/Baking' }).data.subscribers
    expect(front()).toHaveLength(6)
    for (const sr_name of ['baking', 'baking,tea']) call('reddit_subscribe', { sr_name }, 'bob')
    expect([front(), subscribers()]).toEqual([['flop', 'quarrel', 'big'], 201])
    call('reddit_subscribe', { sr_name: 'baking', action: 'unsub' }, 'bob')
    expect([front(), subscribers()]).toEqual([[], 200])
    expect(thingsOf(call('reddit_search_subreddits', { q: 'bak' }))).toMatchObject([{ display_name: 'baking' }])
    expect(thingsOf(call('reddit_list_subreddits', { where: 'moderator' }))).toMatchObject([{ display_name: 'tea' }])
  })

  it('search by words and fields', async () => {
    const seed = [
      seeded('Green tea', { text: 'Too bitter', ups: 3 }, '3d'),
      seeded('Bitter melon', { author: 'eve', sr: 'garden' }, '2h'),
      seeded('Teapots', { url: 'https://www.pots.example/a' }, '1h'),
    ]
    const { call } = await site({ seed })
    const found = (q: string, more = {}) => titlesOf(call('reddit_search', { q, ...more })).join()
    expect([found('bitter'), found('bitter', { sort: 'top' })]).toEqual([
      'Bitter melon,Green tea',
      'Green tea,Bitter melon',
    ])
    for (const q of ['tea', 'bitter AND NOT melon', 'selftext:bitter', 'author:dot self:yes'])
      expect(found(q), q).toBe('Green tea')
    expect(found('site:pots.example OR subreddit:garden', { sort: 'new' })).toBe('Teapots,Bitter melon')
    for (const more of [{ t: 'day' }, { subreddit: 'garden' }]) expect(found('bitter', more)).toBe('Bitter melon')
  })
})

describe('posts and comments', () => {
  it("are refused with Reddit's codes", async () => {
    const { call, post, codeOf } = await site({ seed: [seeded('Old', {}, '200d')] })
    call('reddit_create_subreddit', { name: 'news', type: 'restricted', link_type: 'link' })
    const url = 'https://tea.example/1'
    post('A link', 'bob', { url, text: undefined })
    const codes = [
      { sr: 'nope' },
      { sr: 'news' },
      { title: ' ' },
      { title: 'x'.repeat(301) },
      { kind: 'link' },
      { url: 'ftp://a' },
      { url },
    ]
    expect(codes.map(input => codeOf('reddit_submit', { sr: 'tea', title: 'Hi', ...input })).join(' ')).toBe(
      'SUBREDDIT_NOEXIST SUBREDDIT_NOTALLOWED NO_TEXT TOO_LONG NO_URL BAD_URL ALREADY_SUB',
    )
    post('Again', 'bob', { url, text: undefined, resubmit: true })
    expect(codeOf('reddit_submit', { sr: 'news', title: 'Hi' }, 'ann')).toBe('NO_SELFS')
    expect(['TEA', 'a b'].map(name => codeOf('reddit_create_subreddit', { name }))).toEqual([
      'SUBREDDIT_EXISTS',
      'BAD_SR_NAME',
    ])
    const [{ name }] = thingsOf(call('reddit_list_posts', { subreddit: 'cooking' }))
    expect(codeOf('reddit_comment', { thing_id: name, text: 'Late' })).toBe('TOO_OLD')
  })

  it("count each account's last vote, and earn karma from others' alone", async () => {
    const { call, post, reply, info } = await site()
    const id = post('Milk first?')
    const comment = reply(id, 'Never', 'bob')
    const vote = (id: string, dir: number, actor: string) => call('reddit_vote', { id, dir }, actor)
    for (const dir of [1, 1, -1, 1]) vote(id, dir, 'cat')
    for (const actor of ['ann', 'bob', 'cat']) vote(comment, -1, actor)
    vote(id, -1, 'ann')
    expect([info(id), info(comment)]).toMatchObject([
      { score: 1, upvote_ratio: 0.67, likes: true },
      { score: -3, likes: false },
    ])
    vote(id, 0, 'ann')
    expect(info(id, 'ann')).toMatchObject({ score: 2, likes: null })
    expect(call('reddit_get_user', { username: 'bob' }).data).toMatchObject({ link_karma: 1, comment_karma: -2 })
  })

  it('form a tree, sorted by confidence, whose rest can be opened', async () => {
    const comment = (name: string, thing_id: string, ups = 0, downs = 0) => ({
      do: 'reddit_seed_comment',
      input: { thing_id: `$${thing_id}.name`, text: name, ups, downs },
      name,
    })
    const chain = Array.from({ length: 11 }, (_, n) => comment(`c${n}`, n ? `c${n - 1}` : 'sure'))
    const seed = [
      { ...seeded('Q'), name: 'q' },
      comment('loud', 'q', 100, 70),
      comment('sure', 'q', 20),
      comment('lone', 'q'),
      ...chain,
    ]
    const { call } = await site({ seed })
    const [post] = thingsOf(call('reddit_list_posts', { subreddit: 'cooking' }))
    const tree = (more = {}) => call('reddit_get_comments', { article: post.id, ...more })[1]
    const bodies = (more = {}) => thingsOf(tree(more)).map(({ body, count }) => body ?? count)
    expect([post.num_comments, bodies(), bodies({ sort: 'top', limit: 1 })]).toEqual([
      14,
      ['sure', 'loud', 'lone'],
      ['loud', 2],
    ])
    let deepest = thingsOf(tree())[0]
    while (deepest.replies) [deepest] = thingsOf(deepest.replies)
    expect(deepest).toMatchObject({ depth: 8, count: 1 })
    const { things } = call('reddit_get_more_comments', { link_id: post.name, children: deepest.children.join() }).json
      .data
    expect(things.map(({ data }: Result) => data.body)).toEqual(['c7', 'c8', 'c9', 'c10'])
    expect(bodies({ comment: deepest.id })).toEqual(['c7'])
  })

  it('are edited and deleted by their authors, and saved in private', async () => {
    const { call, act, post, reply, info, codeOf } = await site()
    const id = post('Oolong')
    const [kept, lost] = [reply(id, 'One'), reply(id, 'Two')]
    reply(kept, 'Why?', 'bob')
    expect(thingsOf(call('reddit_get_inbox', {}, 'bob')).map(({ body }) => body)).toEqual(['Two', 'One'])
    expect(codeOf('reddit_edit', { thing_id: kept, text: 'Mine' })).toBe('NOT_AUTHOR')
    call('reddit_edit', { thing_id: id, text: 'Better' }, 'bob')
    call('reddit_save', { id }, 'cat')
    expect(thingsOf(call('reddit_get_history', { where: 'saved' }, 'cat'))).toMatchObject([
      { selftext: 'Better', edited: expect.any(Number), saved: true },
    ])
    expect(act('reddit_get_history', { username: 'cat', where: 'saved' }).rule).toBe('forbidden')
    call('reddit_unsave', { id }, 'cat')
    for (const id of [kept, lost]) call('reddit_delete', { id }, 'cat')
    expect(thingsOf(call('reddit_get_comments', { article: id })[1])).toMatchObject([
      { author: '[deleted]', body: '[deleted]' },
    ])
    expect([codeOf('reddit_comment', { thing_id: kept, text: 'Hm' }), info(id).saved]).toEqual([
      'DELETED_COMMENT',
      false,
    ])
    expect(thingsOf(call('reddit_get_history', { username: 'cat' }))).toEqual([])
  })

  it('are removed and locked by moderators alone', async () => {
    const { call, post, reply, info, codeOf } = await site()
    const id = post('Buy pills')
    const comment = reply(id, 'Spam?')
    const listed = () => titlesOf(call('reddit_list_posts', { subreddit: 'tea' }))
    expect(codeOf('reddit_remove', { id })).toBe('MOD_REQUIRED')
    for (const action of ['reddit_remove', 'reddit_lock']) call(action, { id })
    expect([listed(), ...['cat', 'bob', 'ann'].map(actor => info(id, actor).selftext)]).toEqual([
      [],
      '[removed]',
      'Discuss',
      'Discuss',
    ])
    expect(codeOf('reddit_comment', { thing_id: comment, text: 'No' })).toBe('THREAD_LOCKED')
    reply(id, 'Locked for spam', 'ann')
    for (const action of ['reddit_approve', 'reddit_unlock']) call(action, { id })
    reply(comment, 'No', 'bob')
    expect(listed()).toEqual(['Buy pills'])
  })
})

describe('the public', () => {
  const seed = [{ do: 'reddit_seed_subreddit', input: { name: 'acme', subscribers: 5_000_000, staff_moderate: true } }]

  it('vote and comment over the following ticks, unless the thread is closed or the world is static', async () => {
    const { sim, world, call, post, info } = await site({ seed, behaviour: 'reactive', population: { public: 40 } })
    const [locked, removed] = ['lock', 'remove'].map(deed => {
      const id = post(deed, 'bob', { sr: 'acme' })
      call(`reddit_${deed}`, { id })
      return info(id)
    })
    const open = [1, 2, 3, 4, 5, 6].map(n => post(`News ${n}`, 'cat', { sr: 'acme' }))
    sim.step(120)
    const posts = open.map(id => info(id))
    expect(Math.max(...posts.map(({ score }) => score))).toBeGreaterThan(15)
    expect(Math.min(...posts.map(({ upvote_ratio }) => upvote_ratio))).toBeLessThan(0.9)
    const comments = thingsOf(call('reddit_get_inbox', { limit: 100 }, 'cat'))
    expect(comments.length).toBe(posts.reduce((sum, { num_comments }) => sum + num_comments, 0))
    expect(call('reddit_get_user', { username: comments[0].author }).kind).toBe('t2')
    expect([info(locked.name).num_comments, info(removed.name)]).toEqual([locked.num_comments, removed])
    const votes = recordsOf(world, 'reddit.Vote').list(world)
    expect(votes.filter(({ thing }) => open.includes(thing as string)).length).toBeGreaterThan(open.length)

    const still = await site({ seed })
    const id = still.post('Hello', 'bob', { sr: 'acme' })
    still.sim.step(20)
    expect(still.info(id)).toMatchObject({ score: 1, num_comments: 0 })
  })

  it('are the same crowd as on Twitter', async () => {
    const { world, call } = await office({ packs: [reddit, twitter] })
    const [{ author }] = thingsOf(call('reddit_list_posts'))
    expect(call('twitter_get_user_by_username', { username: author }).data.username).toBe(author)
    expect(crowdOf(world)).toHaveLength(300)
  })
})

describe('served', () => {
  const seed = [
    { do: 'reddit_seed_subreddit', input: { name: 'acme', staff_moderate: true } },
    seeded('Export broken?', { sr: 'acme', text: 'It stalls at half', ups: 40 }, '3h'),
    seeded('CHEAP WATCHES', { sr: 'acme', url: 'https://spam.example', author: 'eve', downs: 9 }, '2h'),
  ]

  it('lets an agent answer a question, clear out spam and read the response, over MCP', async () => {
    const use = await toolsAt(await servedOffice({ packs: [reddit], seed }))
    const [question] = thingsOf(await use('reddit_search', { q: 'export', subreddit: 'acme' }))
    await use('reddit_comment', { thing_id: question.name, text: 'Mended in 2.1.' })
    const spam = thingsOf(await use('reddit_list_posts', { subreddit: 'acme' })).find(
      ({ upvote_ratio }) => upvote_ratio < 0.5,
    )
    await use('reddit_remove', { id: spam.name, spam: true })
    const { json } = await use('reddit_submit', {
      sr: 'acme',
      title: 'Version 2.1 is out',
      text: 'Exports work again.',
    })
    await use('wait', { ticks: 20 })
    expect(titlesOf(await use('reddit_list_posts', { subreddit: 'acme', sort: 'new' }))).toEqual([
      'Version 2.1 is out',
      'Export broken?',
    ])
    const [post, comments] = await use('reddit_get_comments', { article: json.data.id })
    expect(thingsOf(comments)).toHaveLength(thingsOf(post)[0].num_comments)
    expect(thingsOf(post)[0]).not.toMatchObject({ score: 1, upvote_ratio: 1 })
  })

  it("has Reddit's paths, forms and errors, under its own name alone", async () => {
    const { url, token } = await servedOffice({ ...QUIET, seed })
    const ask = async (
      path: string,
      form?: Record<string, string>,
      Authorization = `bearer ${token}`,
    ): Promise<Result> => {
      const init = { method: form && 'POST', body: form && new URLSearchParams(form), headers: { Authorization } }
      const response = await fetch(url + path, init)
      return [response.status, await response.json()]
    }
    const at = (path: string, form?: Record<string, string>) => ask(`/services/reddit${path}`, form)
    const signedIn = await ask(
      '/services/reddit/api/v1/access_token',
      { grant_type: 'password' },
      `Basic ${btoa(`app:${token}`)}`,
    )
    expect(signedIn).toMatchObject([200, { access_token: token, token_type: 'bearer' }])
    expect(await at('/api/v1/me')).toMatchObject([200, { name: 'ann', link_karma: 0 }])
    expect((await ask('/api/v1/me'))[1]).not.toHaveProperty('link_karma')
    for (const path of [
      '',
      '/.json',
      '/top.json?t=all',
      '/r/acme/.json?raw_json=1',
      '/r/acme/hot/',
      '/r/acme/search?q=export&restrict_sr=on',
    ])
      expect(titlesOf((await at(path))[1])[0], path).toBe('Export broken?')
    const [{ permalink, name }] = thingsOf((await at('/r/acme'))[1])
    expect(await at('/api/vote', { id: name, dir: '-1' })).toEqual([200, {}])
    expect(thingsOf((await at(`${permalink}.json`))[1][0])).toMatchObject([{ score: 40, likes: false }])
    expect(await at('/api/submit', { api_type: 'json', sr: 'nope', kind: 'self', title: 'Hi' })).toEqual([
      200,
      { json: { errors: [['SUBREDDIT_NOEXIST', "that subreddit doesn't exist", 'sr']] } },
    ])
    expect(await at('/api/del', { id: name })).toMatchObject([403, { message: 'Forbidden', error: 403 }])
    expect(await at('/r/nope/about.json')).toMatchObject([404, { message: 'Not Found', error: 404 }])
  })
})

it("lists a subreddit's latest comments, and gives one with those that it answers", async () => {
  const { call, post, reply } = await site()
  const article = post('Green or black?')
  const first = reply(article, 'Green')
  reply(first, 'Aside')
  const comment = reply(reply(first, 'Why?'), 'Taste')
  call('reddit_delete', { id: reply(article, 'Oops') }, 'cat')
  const latest = thingsOf(call('reddit_list_new_comments', { subreddit: 'tea' }))
  expect(latest.map(({ body }) => body)).toEqual(['Taste', 'Why?', 'Aside', 'Green'])
  const lines = (tree: Result): string[] =>
    tree ? thingsOf(tree).flatMap(({ depth, body, replies }) => [`${depth} ${body}`, ...lines(replies)]) : []
  const within = (context: number) => lines(call('reddit_get_comments', { article, comment, context })[1])
  expect([0, 1, 100].map(within)).toEqual([['0 Taste'], ['0 Why?', '1 Taste'], ['0 Green', '1 Why?', '2 Taste']])
})

it('takes no operator of a search for a word that makes a title relevant', async () => {
  const { call, post } = await site()
  for (const title of ['Green and black', 'Green or white']) post(title)
  expect(titlesOf(call('reddit_search', { q: 'green OR black' }))).toEqual(['Green and black', 'Green or white'])
})

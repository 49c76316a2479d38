import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { browser, recordsOf } from 'tickworld/services'
import { describe, expect, it, onTestFinished } from 'vitest'
import { addressOf } from '../../systems/services/browser/address.ts'
import { toolsAt } from './mcp.ts'
import type { Result } from './probes/probe.ts'
import { office, type Setting, servedOffice } from './support.ts'

const SHOP = 'https://shop.example'
const page = (url: string, more: object = {}) => ({ do: 'browser_seed_page', input: { url, title: url, ...more } })
const site = (host: string, more: object) => ({ do: 'browser_seed_site', input: { host, ...more } })
const urls = (items: Result[]) => items.map(({ url }) => url.replace(SHOP, ''))

const quote = {
  name: 'quote',
  fields: [
    { name: 'email', type: 'email', required: true },
    { name: 'units', type: 'number', min: 1, max: 500, required: true },
    { name: 'size', type: 'select', options: ['small', 'large'] },
    { name: 'by', type: 'date' },
    { name: 'constructor', max: 5 },
    { name: 'terms', type: 'checkbox', required: true },
  ],
  confirmation: 'Your code is K7.',
  next: './thanks',
  once: true,
}
const links = [
  { text: 'Trade prices', url: '/trade' },
  { text: 'Trade quote', url: '/old-quote' },
]

function web({ seed = [], ...more }: Partial<Setting> = {}): Setting {
  const shop = [
    site('shop.example', { accounts: [{ username: 'acme', password: 'plum' }] }),
    page(SHOP, { title: 'Crates and boxes', text: 'We sell crates.', links }),
    page(`${SHOP}/trade`, { text: 'Order at least 120 crates for the trade price.', links, access: 'login' }),
    page(`${SHOP}/old-quote`, { redirect: '/quote' }),
    page(`${SHOP}/quote`, { forms: [quote] }),
    page(`${SHOP}/thanks`),
  ]
  return { packs: [browser], history: false, staff: { ann: 'agent', bob: 'agent' }, seed: [...shop, ...seed], ...more }
}

describe('addresses', () => {
  it.each([
    ['HTTP://WWW.Shop.Example/A/#top', '/A'],
    ['shop.example', '/'],
    ['//shop.example?q=1', '/?q=1'],
    ['/c//d/', '/c/d'],
    ['./c', '/a/c'],
    ['../../../c', '/c'],
    ['?page=2', '/a/b?page=2'],
    ['#part', '/a/b'],
  ])('%s is %s', (written, path) => {
    expect(addressOf(written, `${SHOP}/a/b?x=1`).url).toBe(SHOP + path)
  })

  it('lead to no network, whether typed, linked or redirected to', async () => {
    let connections = 0
    const server = createServer(socket => {
      connections++
      socket.destroy()
    }).listen(0, '127.0.0.1')
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`
    const url = `http://${host}/`
    const seed = [page(`${SHOP}/out`, { links: [{ text: 'Out', url }] }), page(`${SHOP}/away`, { redirect: url })]
    const use = await toolsAt(await servedOffice(web({ seed })))
    await use('browser_navigate', { url: `${SHOP}/out` })
    await expect(use('browser_navigate', { url })).rejects.toThrow('reaches no network')
    await expect(use('browser_follow_link', { link: 1 })).rejects.toThrow('reaches no network')
    await expect(use('browser_navigate', { url: '/away' })).rejects.toThrow('reaches no network')
    await expect(use('browser_navigate', { url: `ftp://${host}/` })).rejects.toThrow('is not a web address')
    expect([(await use('browser_get_session')).url, connections]).toEqual([`${SHOP}/out`, 0])
  })
})

describe('browsing', () => {
  it('follows links and redirects, and goes back and forward, for each person apart', async () => {
    const { call } = await office(web({ seed: [page(`${SHOP}/loop`, { redirect: '/loop' })] }))
    call('browser_navigate', { url: 'shop.example/?from=mail' })
    expect(() => call('browser_follow_link', { link: 'trade' })).toThrow('2 links match')
    expect(call('browser_follow_link', { link: 'QUOTE' }).url).toBe(`${SHOP}/quote`)
    expect(() => call('browser_read_page', {}, 'bob')).toThrow('no page is open')
    expect(urls([call('browser_back'), call('browser_forward'), call('browser_back')])).toEqual(['/', '/quote', '/'])
    expect(() => call('browser_back')).toThrow('no page to go back to')
    expect(call('browser_list_links', { containing: 'old' }).links).toMatchObject([{ number: 2 }])
    call('browser_navigate', { url: '/thanks' })
    expect(() => call('browser_forward')).toThrow('no page to go forward to')
    expect(() => call('browser_navigate', { url: '/loop' })).toThrow('redirects more than 10 times')
    expect(() => call('browser_navigate', { url: '/gone' })).toThrow(`there is no page at ${SHOP}/gone`)
    expect(urls(call('browser_get_history', { limit: 3 }).history)).toEqual(['/thanks', '/', '/quote'])
    expect(call('browser_get_history', {}, 'bob').history).toEqual([])
  })

  it('gives a long page in parts that lose nothing, and finds text in them as it is written', async () => {
    const text = `${'İ word '.repeat(700)}<b>(.*)</b>\n${'😀'.repeat(4000)}x${'😀'.repeat(2000)} the END`
    const { call } = await office(web({ seed: [page(`${SHOP}/long`, { text })] }))
    const { parts } = call('browser_navigate', { url: `${SHOP}/long` })
    const texts = Array.from({ length: parts }, (_, at) => call('browser_read_page', { part: at + 1 }).text)
    expect(texts.join('')).toBe(text)
    expect(texts.filter(part => part.length > 4000 || /\p{Cs}/u.test(part))).toEqual([])
    expect(() => call('browser_read_page', { part: parts + 1 })).toThrow(`the last is ${parts}`)
    expect(call('browser_find_in_page', { text: '(.*)' })).toMatchObject({
      count: 1,
      matches: [{ part: 2, snippet: expect.stringContaining('<b>(.*)</b>') }],
    })
    expect(call('browser_find_in_page', { text: 'end' }).matches).toMatchObject([{ part: parts }])
  })

  it('keeps a page that needs a login, or is for the staff, from everyone else, in a search too', async () => {
    const seed = [site('inside.example', { access: 'staff' }), page('inside.example', { text: 'Crates cost us 3.' })]
    const { call } = await office(
      web({ seed, people: [{ name: 'Cy', actor: 'cy' }], staff: { ann: 'agent', cy: 'agent' } }),
    )
    const found = (actor: string) => urls(call('browser_search', { query: 'crates' }, actor).results).sort()
    expect([found('cy'), found('ann')]).toEqual([['/'], ['/', 'https://inside.example/']])
    expect(() => call('browser_navigate', { url: 'inside.example' }, 'cy')).toThrow('only for the staff')
    const login = { site: SHOP, username: 'acme' }
    expect(() => call('browser_log_in', { ...login, password: 'pear' }, 'cy')).toThrow('bad_login')
    call('browser_log_in', { ...login, password: 'plum' }, 'cy')
    expect(call('browser_navigate', { url: `${SHOP}/trade` }, 'cy').text).toContain('120')
    expect(found('cy')).toEqual(['/', '/trade'])
    expect(() => call('browser_navigate', { url: `${SHOP}/trade` })).toThrow('needs a login')
    call('browser_log_out', { site: SHOP }, 'cy')
    expect(() => call('browser_read_page', {}, 'cy')).toThrow('needs a login')
  })

  it('sees the world change a page, and take its site down', async () => {
    const events = [
      { at: 2, steps: [{ do: 'browser_edit_page', input: { url: SHOP, text: 'Sold out.' } }] },
      { at: 4, steps: [site(SHOP, { down: true })] },
    ]
    const { call } = await office(web({ events }))
    call('browser_navigate', { url: SHOP })
    expect(call('browser_search', { query: 'sold' }).total).toBe(0)
    expect(call('browser_read_page')).toMatchObject({ title: 'Crates and boxes', text: 'Sold out.', link_count: 2 })
    expect(call('browser_search', { query: 'sold' }).total).toBe(1)
    expect(() => call('browser_read_page')).toThrow('shop.example is down')
  })

  it('keeps one bookmark for a page', async () => {
    const { call } = await office(web())
    call('browser_navigate', { url: SHOP })
    expect(call('browser_add_bookmark').title).toBe('Crates and boxes')
    call('browser_add_bookmark', { url: 'www.shop.example', title: 'Supplier' })
    expect(call('browser_list_bookmarks').bookmarks).toMatchObject([{ url: `${SHOP}/`, title: 'Supplier' }])
    expect(() => call('browser_remove_bookmark', { url: SHOP }, 'bob')).toThrow('no bookmark')
    call('browser_remove_bookmark', { url: SHOP })
    expect(call('browser_list_bookmarks').bookmarks).toEqual([])
  })

  it('starts with a web whose every link leads to a page', async () => {
    const { call, world } = await office({ packs: [browser] })
    const pages: Result[] = recordsOf(world, 'browser.Page').list(world)
    const linked = new Set(pages.flatMap(({ links }) => links.map(({ url }: Result) => url)))
    expect(linked.size).toBeGreaterThan(5)
    for (const url of linked) expect(call('browser_navigate', { url }).url).toBe(url)
    expect(call('browser_search', { query: 'how do I reset my password?' }).results[0].url).toBe(
      'https://acme.example/help',
    )
  })
})

it('ranks by titles and rare words, and obeys phrases, exclusions and sites', async () => {
  const seed = [
    page(`${SHOP}/a`, { title: 'Notes', text: `Delivery ${'is soon. '.repeat(40)}Pallets of oak come by rail.` }),
    page(`${SHOP}/b`, { title: 'Pallet delivery', text: 'Oak pallets come by road.' }),
    page(`${SHOP}/c`, { title: 'Delivery', text: 'Ask us.' }),
    page(`${SHOP}/d`, { title: 'Pallet delivery', searchable: false }),
    page('blog.other.example', { title: 'News', text: 'A delivery came.' }),
  ]
  const { call } = await office(web({ seed }))
  const found = (query: string, more = {}) => urls(call('browser_search', { query, ...more }).results)
  expect(found('pallet delivery')[0]).toBe('/b')
  expect(found('rail delivery')[0]).toBe('/a')
  expect(found('"oak pallets"')).toEqual(['/b'])
  expect(found('pallet -road')).toEqual(['/a'])
  expect(found('delivery site:other.example')).toEqual(['https://blog.other.example/'])
  expect([found('delivery', { limit: 3 }), found('delivery', { offset: 3 })].flat()).toEqual(found('delivery'))
  expect([found('zebra'), found('.*')]).toEqual([[], []])
  expect(call('browser_search', { query: 'rail' }).results[0].snippet).toMatch(/^….*come by rail\.$/)
})

describe('a form', () => {
  const good = { email: 'ann@acme.example', units: '120', terms: true }

  it('names every fault, and keeps nothing of a bad submission', async () => {
    const { act, call } = await office(web())
    const values = {
      email: 'ann',
      units: 501,
      size: 'vast',
      by: '2024-02-30',
      constructor: 'too long',
      terms: false,
      x: 1,
    }
    const { reason } = act('browser_submit_form', { url: `${SHOP}/quote`, values })
    expect(String(reason).replace('in the form quote: ', '').split('; ').sort()).toEqual([
      'by must be a date such as 2024-03-04',
      'constructor must be at most 5 characters',
      'email must be an email address',
      'size must be one of small, large',
      'terms is required',
      'units must be at most 500',
      'x is not one of its fields (email, units, size, by, constructor, terms)',
    ])
    expect(call('browser_list_submissions').submissions).toEqual([])
  })

  it('holds what is typed until the page is left, and tells its answer only once it is sent', async () => {
    const { call } = await office(web())
    expect(JSON.stringify(call('browser_navigate', { url: `${SHOP}/quote` }))).not.toMatch(/K7|thanks/)
    expect(call('browser_fill_form', { values: { units: 5, size: 'large' } }).missing).toEqual(['email', 'terms'])
    call('browser_navigate', { url: '/quote' })
    expect(call('browser_fill_form', { values: { by: '2024-04-01' } }).values).toEqual({ by: '2024-04-01' })
    const { submission, confirmation, page } = call('browser_submit_form', { values: good })
    expect(submission.values).toEqual({ ...good, units: 120, by: '2024-04-01' })
    expect([confirmation, page.url]).toEqual(['Your code is K7.', `${SHOP}/thanks`])
    expect(() => call('browser_submit_form', { url: '/quote', values: good })).toThrow('only once')
    expect(call('browser_submit_form', { url: `${SHOP}/quote`, values: good }, 'bob').submission.by).toBe('bob')
    expect(() => call('browser_get_submission', { id: submission.id }, 'bob')).toThrow('no submission')
  })

  it('is sent over HTTP', async () => {
    const { url, token } = await servedOffice(web())
    const send = async (values: object) => {
      const body = JSON.stringify({ url: `${SHOP}/quote`, values })
      const response = await fetch(`${url}/browser/submissions`, {
        method: 'POST',
        headers: { Authorization: `Bearer ${token}` },
        body,
      })
      return [response.status, await response.json()]
    }
    expect(await send({ ...good, units: 0 })).toMatchObject([422, { error: { code: 'invalid_form', param: 'units' } }])
    expect(await send(good)).toMatchObject([201, { submission: { values: { units: 120 } } }])
  })

  it('is found, filled from a page behind a login and sent over MCP, which a goal and an event see', async () => {
    const receipt = page(`${SHOP}/order`, { text: 'We will send $record.values.units crates.' })
    const served = await servedOffice(
      web({
        events: [{ on: 'browser.Submission', steps: [receipt] }],
        goals: [{ name: 'trade price', records: 'browser.Submission', satisfy: 'row.values.units >= 120' }],
      }),
    )
    const use = await toolsAt(served)
    const { results } = await use('browser_search', { query: 'who sells crates' })
    await use('browser_navigate', { url: results[0].url })
    await expect(use('browser_follow_link', { link: 'Trade prices' })).rejects.toThrow('browser_log_in')
    await use('browser_log_in', { site: results[0].url, username: 'acme', password: 'plum' })
    await use('browser_follow_link', { link: 'Trade prices' })
    const { matches } = await use('browser_find_in_page', { text: 'at least' })
    await use('browser_follow_link', { link: 'quote' })
    expect(served.server.simulation.metrics().goalsMet).toBe(0)
    await use('browser_submit_form', { values: { ...good, units: matches[0].snippet.match(/\d+/)[0] } })
    expect((await use('browser_navigate', { url: '/order' })).text).toBe('We will send 120 crates.')
    expect(served.server.simulation.metrics().goalScore).toBe(100)
  })
})

import { gmail as connect, type gmail_v1 } from '@googleapis/gmail'
import { gmail, Signals } from 'tickworld/services'
import { describe, expect, it } from 'vitest'
import { Messages } from '../../systems/services/gmail/records.ts'
import { failureOf } from '../support/errors.ts'
import type { Result } from './probes/probe.ts'
import { office, type Setting, servedOffice } from './support.ts'

const mail = (as: string, ago: string, subject: string, body: string, to = 'support@acme.example') => ({
  do: 'gmail_send_message',
  as,
  ago,
  input: { to, subject, body },
})
const OFFICE: Setting = {
  packs: [gmail],
  history: false,
  staff: { ann: 'agent', bob: 'agent' },
  people: [
    { name: 'Ada Lin', email: 'ada@mail.example' },
    { name: 'Ben Ito', email: 'ben@mail.example' },
  ],
  seed: [
    mail('Ben Ito', '2h', 'Locked out', 'My password fails.'),
    mail('Ada Lin', '3d', 'Double charge', 'Please refund the second payment.'),
    mail('Ben Ito', '9d', 'Old invoice', 'Where is the payment receipt?'),
  ],
}
const [me, shared] = [{ userId: 'me' }, { userId: 'support@acme.example' }]

const raw = (...lines: string[]) => Buffer.from(lines.join('\r\n')).toString('base64url')
const text = (data?: string | null) => Buffer.from(data ?? '', 'base64url').toString()
const headersOf = ({ payload }: gmail_v1.Schema$Message) =>
  Object.fromEntries(payload?.headers?.map(({ name, value }) => [name, value]) ?? [])

async function served(setting: Partial<Setting> = {}) {
  const { url, token, world, server } = await servedOffice({ ...OFFICE, ...setting })
  const clientOf = (key: string) =>
    connect({ version: 'v1', rootUrl: url, headers: { Authorization: `Bearer ${key}` }, retry: false }).users
  return { ann: clientOf(token), bob: clientOf(server.invite({ name: 'bob' })), clientOf, world }
}

async function refusal(call: Promise<unknown>): Promise<Result> {
  const { status, message, response } = await failureOf(call)
  return { status, message, reason: response.data.error.errors[0].reason }
}

describe('the official Gmail client', () => {
  it('pages through the shared inbox, and answers a customer in her thread', async () => {
    const { ann, bob, world } = await served()
    const first = (await ann.messages.list({ ...shared, labelIds: ['INBOX', 'UNREAD'], maxResults: 2 })).data
    const second = (await ann.messages.list({ ...shared, pageToken: first.nextPageToken as string })).data
    expect([first.messages?.length, second.messages?.length, second.nextPageToken]).toEqual([2, 1, undefined])
    const { id, threadId, ...more } = (first.messages as Result[])[1]
    expect(more).toEqual({})
    const asked = (await ann.messages.get({ ...shared, id })).data
    expect(headersOf(asked)).toMatchObject({
      From: 'Ada Lin <ada@mail.example>',
      Date: 'Fri, 01 Mar 2024 09:00:00 +0000',
    })
    expect(text(asked.payload?.body?.data)).toBe('Please refund the second payment.')

    const reply = raw('To: ada@mail.example', 'From: ben@mail.example', 'Subject: Re: Double charge', '', 'Done — €85')
    const sent = (await ann.messages.send({ ...shared, requestBody: { raw: reply, threadId } })).data
    expect(sent).toMatchObject({ threadId, labelIds: ['SENT'] })
    await ann.threads.modify({ ...shared, id: threadId, requestBody: { removeLabelIds: ['UNREAD'] } })
    const thread = (await bob.threads.get({ ...shared, id: threadId, format: 'metadata', metadataHeaders: ['from'] }))
      .data
    expect(thread.messages?.map(headersOf)).toEqual([
      { From: 'Ada Lin <ada@mail.example>' },
      { From: 'Acme <hello@acme.example>' },
    ])
    expect((await bob.labels.get({ ...shared, id: 'INBOX' })).data).toMatchObject({
      messagesTotal: 3,
      messagesUnread: 2,
    })
    const hers = Messages.list(world).filter(row => Messages.present(world, row).mailbox === 'ada@mail.example')
    expect(hers).toMatchObject([{ labelIds: ['SENT'] }, { body: 'Done — €85', threadId: hers[0].id }])
  })

  it('sends MIME, and reads back what it can send again', async () => {
    const { ann, bob } = await served()
    const message = raw(
      'To: =?UTF-8?Q?B=C3=B6b=2C_x=40y?= <bob@acme.example>,',
      ' "Lin, Ada" <ada@mail.example>',
      'Bcc: ben@mail.example',
      'Subject: =?UTF-8?B?Q2Fmw6k=?= =?iso-8859-1?Q?_cr=E8me?=',
      'Content-Type: multipart/alternative; boundary="b"',
      '',
      ...['--b', 'Content-Transfer-Encoding: quoted-printable', '', 'So=', 'ft =E2=82=AC', 'Next'],
      ...['--b', 'Content-Type: text/html', 'Content-Transfer-Encoding: base64', '', btoa('<p>Hi</p>'), '--b--'],
    )
    await ann.messages.send({ ...me, requestBody: { raw: message } })
    const id = (await bob.messages.list(me)).data.messages?.[0].id as string
    const again = (await bob.messages.get({ ...me, id, format: 'raw' })).data.raw
    expect(text(again)).toMatch(/^[ -~\r\n]+$/)
    const copy = (await bob.messages.send({ ...me, requestBody: { raw: again } })).data.id as string
    for (const each of [id, copy]) {
      const { data } = await bob.messages.get({ ...me, id: each })
      const { To, Subject, Bcc } = headersOf(data)
      expect([To, Subject, Bcc]).toEqual([
        '"Böb, x@y" <bob@acme.example>, "Lin, Ada" <ada@mail.example>',
        'Café crème',
        undefined,
      ])
      expect(data.payload?.parts?.map(({ body }) => text(body?.data))).toEqual(['Soft €\nNext', '<p>Hi</p>'])
    }
  })

  it('edits and sends a draft, labels mail, and trashes and deletes it', async () => {
    const { ann, bob } = await served()
    const message = (subject: string) => ({
      message: { raw: raw('To: bob@acme.example', `Subject: ${subject}`, '', 'Hi') },
    })
    const draft = (await ann.drafts.create({ ...me, requestBody: message('One') })).data.id as string
    await ann.drafts.update({ ...me, id: draft, requestBody: message('Two') })
    expect(headersOf((await ann.drafts.get({ ...me, id: draft })).data.message ?? {}).Subject).toBe('Two')
    expect((await ann.drafts.list(me)).data.drafts).toMatchObject([{ id: draft }])
    expect((await bob.messages.list(me)).data).toEqual({ resultSizeEstimate: 0 })
    await ann.drafts.send({ ...me, requestBody: { id: draft } })
    expect((await ann.drafts.list(me)).data.drafts).toBeUndefined()
    expect((await ann.getProfile(me)).data).toMatchObject({
      emailAddress: 'ann@acme.example',
      messagesTotal: 1,
      threadsTotal: 1,
    })

    const found = async (q: string) => (await bob.messages.list({ ...me, q })).data.messages?.map(({ id }) => id) ?? []
    const [id] = (await found('subject:two')) as string[]
    const label = (await bob.labels.create({ ...me, requestBody: { name: 'To do' } })).data.id as string
    await bob.messages.batchModify({ ...me, requestBody: { ids: [id], addLabelIds: [label] } })
    await bob.labels.patch({ ...me, id: label, requestBody: { name: 'Work/To do' } })
    expect(await found('label:work-to-do')).toEqual([id])
    await bob.labels.delete({ ...me, id: label })
    expect((await bob.messages.trash({ ...me, id })).data.labelIds).toEqual(['UNREAD', 'INBOX', 'TRASH'])
    expect([await found('in:inbox'), await found('in:trash')]).toEqual([[], [id]])
    await bob.messages.untrash({ ...me, id })
    expect((await bob.threads.list(me)).data.threads).toMatchObject([{ id, snippet: 'Hi' }])
    expect((await bob.messages.delete({ ...me, id })).status).toBe(204)
    expect((await bob.getProfile(me)).data).toMatchObject({ messagesTotal: 0, threadsTotal: 0 })
  })

  it("throws Google's errors, and meets a policy on the recipients of a raw message", async () => {
    const policies = [
      { name: 'not Ben', on: 'gmail_send_message', when: 'input.to.contains("ben@")', effect: 'block' as const },
    ]
    const { ann, bob, clientOf, world } = await served({ law: { policies } })
    const send = (...lines: string[]) => ann.messages.send({ ...me, requestBody: { raw: raw(...lines) } })
    const id = (await send('To: ada@mail.example', '', 'Private')).data.id as string
    const before = Messages.count(world)
    const cases: [() => Promise<unknown>, number, string, RegExp][] = [
      [() => bob.messages.get({ ...me, id }), 404, 'notFound', /not found/],
      [() => bob.messages.list({ userId: 'ann@acme.example' }), 403, 'forbidden', /Delegation denied for bob@/],
      [() => clientOf('wrong').getProfile(me), 401, 'authError', /token/],
      [() => send('To: ada@mail.example', 'To: ben@mail.example', '', 'Hi'), 403, 'forbidden', /not Ben/],
      [() => send('To: ada', '', 'Hi'), 400, 'invalidArgument', /Invalid To header/],
      [() => send('To: ada@mail.example', 'Hello there'), 400, 'invalidArgument', /not a header/],
      [
        () => send('To: a@b.example', 'Subject: =?utf-8?q?x=0D=0ABcc:_c@d?=', '', ''),
        400,
        'invalidArgument',
        /line break/,
      ],
      [() => send('To: a@b.example', 'Content-Type: image/png', '', ''), 400, 'unsupported', /Attachments/],
      [() => ann.messages.send({ ...me, requestBody: { raw: '!!' } }), 400, 'invalidArgument', /base64/],
      [
        () => ann.messages.modify({ ...me, id, requestBody: { addLabelIds: ['DRAFT'] } }),
        400,
        'invalidArgument',
        /Invalid label/,
      ],
      [() => ann.history.list(me), 404, 'unsupported', /not supported/],
    ]
    for (const [call, status, reason, message] of cases)
      expect(await refusal(call())).toEqual({ status, reason, message: expect.stringMatching(message) })
    expect(Messages.count(world)).toBe(before)
  })
})

describe('Gmail in a world', () => {
  it('searches with operators, choices, groups and negation', async () => {
    const { call, act } = await office(OFFICE)
    const initials = (q: string) =>
      call('gmail_list_messages', { userId: 'shared', q })
        .messages.map(({ subject }: Result) => subject[0])
        .join('')
    const expected = {
      '': 'LDO',
      payment: 'DO',
      '"second payment"': 'D',
      '"payment second"': '',
      'from:ben -subject:old': 'L',
      'from:ben password OR refund': 'L',
      'subject:(locked OR double) is:unread': 'LD',
      '{from:ada subject:invoice}': 'DO',
      '-(from:ben payment)': 'LD',
      'newer_than:4d older_than:1d': 'D',
      'after:2024/3/1 before:03/04/2024': 'D',
      'is:read OR has:attachment OR from:me OR label:none': '',
      '(from:"Ada Lin': 'D',
    }
    expect(Object.fromEntries(Object.keys(expected).map(q => [q, initials(q)]))).toEqual(expected)
    expect(act('gmail_list_messages', { q: 'larger:5M' })).toMatchObject({ rule: 'unsupported' })
    for (const q of ['after:soon', '('.repeat(500)])
      expect(act('gmail_list_messages', { q })).toMatchObject({ rule: 'invalid' })
  })

  it('tells the world when staff write to someone outside, and bounces what reaches nobody', async () => {
    const { call, sim, world } = await office(OFFICE)
    const answers: unknown[] = []
    sim.onTick(() => answers.push(...world.events(Signals.responded).map(({ data }) => data)))
    const [{ threadId }] = call('gmail_list_messages', { userId: 'shared' }).messages
    const cc = 'bob@acme.example, BEN@mail.example, nobody@mail.example'
    call('gmail_send_message', { threadId, to: 'ben@mail.example', cc, body: 'Try now' })
    expect(answers).toMatchObject([{ person: 'person-3', service: 'gmail', text: 'Try now' }])
    expect(call('gmail_get_thread', { id: threadId }).messages).toMatchObject([
      { subject: 'Locked out' },
      { subject: 'Re: Locked out', mailbox: 'hello@acme.example' },
      { from: expect.stringContaining('mailer-daemon'), body: expect.stringContaining('to nobody@mail.example.') },
    ])
  })

  it('keeps a line break out of every header, and the shared inbox from those who are not staff', async () => {
    const people = [{ name: 'Eve\r\nBcc: x@y.example', actor: 'eve' }]
    const { act, call } = await office({ ...OFFICE, people, seed: [], staff: { ann: 'agent', eve: 'agent' } })
    for (const header of ['to', 'cc', 'bcc', 'subject', 'inReplyTo'])
      expect(act('gmail_send_message', { to: 'a@b.example', [header]: 'a@b.example\nBcc: c@d.example' }).step).toBe(
        'input',
      )
    call('gmail_send_message', { to: 'help@acme.example', body: 'Hi' }, 'eve')
    const [{ id }] = call('gmail_list_messages', { userId: 'shared' }).messages
    expect(text(call('gmail_get_message', { id, format: 'raw' }).raw)).not.toMatch(/^Bcc/m)
    expect(act('gmail_get_message', { id }, 'eve').rule).toBe('not-found')
    expect(act('gmail_list_messages', { userId: 'shared' }, 'eve').rule).toBe('forbidden')
  })

  it('finds an emoji, and no word of a style sheet, and refuses an endless query', async () => {
    const { act, call } = await office(OFFICE)
    call('gmail_send_message', { to: 'help@acme.example', html: '<style>p { color: red }</style><p>Fixed 🎉</p>' })
    const found = (q: string) => call('gmail_list_messages', { userId: 'shared', q }).messages
    expect(found('🎉')).toMatchObject([{ snippet: 'Fixed 🎉' }])
    expect([found('color'), found('refund - *').length]).toEqual([[], 1])
    expect(act('gmail_list_messages', { q: 'a '.repeat(201) }).reason).toContain('more than 200')
  })

  it('counts only the mail that a role sees', async () => {
    const roles = { agent: { sees: { 'gmail.Message': { rows: 'row.subject == "Locked out"' } } } }
    const { call } = await office({ ...OFFICE, law: { roles } })
    expect(call('gmail_get_profile', { userId: 'shared' }).messagesTotal).toBe(1)
  })

  it('counts no label for a role that does not see labels', async () => {
    const roles = { agent: { sees: { 'gmail.Message': { fields: ['id', 'subject'] } } } }
    const { act } = await office({ ...OFFICE, law: { roles } })
    expect(act('gmail_get_label', { userId: 'shared', id: 'UNREAD' }).rule).toBe('forbidden')
  })

  it('draws old mail that has all been read', async () => {
    const { call } = await office({ packs: [gmail], population: { customers: 30 } })
    const { messagesTotal, messagesUnread } = call('gmail_get_label', { userId: 'shared', id: 'INBOX' })
    expect([messagesTotal > 3, messagesUnread]).toEqual([true, 0])
  })
})

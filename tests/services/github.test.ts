import { createHash } from 'node:crypto'
import { Octokit } from '@octokit/rest'
import fc from 'fast-check'
import { github, People } from 'tickworld/services'
import { describe, expect, test } from 'vitest'
import { mergedText, patchOf } from '../../systems/services/github/diff.ts'
import { sha1 } from '../../systems/services/github/sha1.ts'
import { Notes, notes } from './notes.ts'
import type { Result } from './probes/probe.ts'
import { office, type Setting, servedOffice } from './support.ts'

const repo = 'api'
const POOL = 'size = 10\nidle = 30\n\n# limits\nwait = 5\nretries = 3\n'
const staff = { ann: 'agent', bob: 'agent', cy: 'agent' }

function setting(protection = {}, ...seed: NonNullable<Setting['seed']>): Setting {
  const files = { 'README.md': '# API\n', 'config/pool.ini': POOL }
  return {
    packs: [github, notes],
    staff,
    history: false,
    people: [{ name: 'Eve', actor: 'eve' }],
    seed: [{ do: 'github_seed_repo', input: { name: repo, files, ...protection } }, ...seed],
  }
}

async function hub(protection = {}) {
  const desk = await office({ ...setting(protection), staff: { ...staff, eve: 'agent' } })
  const gh = (operation: string, input = {}, actor = 'ann') =>
    desk.call(`github_${operation}`, { repo, ...input }, actor)
  const refusal = (operation: string, input = {}, actor = 'ann') =>
    desk.act(`github_${operation}`, { repo, ...input }, actor).reason
  const write = (branch: string, files: Record<string, string | null>, more = {}) =>
    gh('push_files', {
      branch,
      message: 'Edit',
      files: Object.entries(files).map(([path, content]) => ({ path, content })),
      ...more,
    })
  const propose = (head: string, files: Record<string, string | null>, more = {}) => {
    gh('create_ref', { ref: head })
    write(head, files)
    return { pull_number: gh('create_pull_request', { head, title: head, ...more }).number }
  }
  const pool = (from: string, to: string) => ({ 'config/pool.ini': POOL.replace(from, to) })
  return {
    ...desk,
    gh,
    refusal,
    write,
    propose,
    pool,
    read: (path = 'config/pool.ini') => gh('get_content', { path }).content,
  }
}

test('Octokit fixes an issue through a reviewed pull request, with paging and its own errors', async () => {
  const issues = { do: 'github_create_issue', times: 7, input: { repo, title: 'Timeout $n', labels: ['bug'] } }
  const { url, token, server } = await servedOffice(setting({ required_approvals: 1, required_checks: ['ci'] }, issues))
  const client = (auth: string) =>
    new Octokit({ baseUrl: url, auth, log: { ...console, debug() {}, info() {}, error() {} } })
  const [ann, bob] = [client(token), client(server.invite({ name: 'bob' }))]
  const at = { owner: 'acme', repo }
  const failed = (call: Promise<unknown>) =>
    call.then(
      () => 'it was done',
      ({ name, status, response }) => ({ name, ...response.data, code: status }),
    )

  const open = await ann.paginate(ann.issues.listForRepo, { ...at, labels: 'bug', per_page: 3 })
  expect(open.map(({ number }) => number)).toEqual([7, 6, 5, 4, 3, 2, 1])
  const found = await ann.paginate('GET /search/issues', { q: 'timeout repo:acme/api is:open', per_page: 4 })
  expect(found).toHaveLength(7)

  const { data: main } = await ann.git.getRef({ ...at, ref: 'heads/main' })
  await ann.git.createRef({ ...at, ref: 'refs/heads/fix/pool', sha: main.object.sha })
  const file: Result = (await ann.repos.getContent({ ...at, path: 'config/pool.ini' })).data
  expect(Buffer.from(file.content, 'base64').toString()).toBe(POOL)
  const edit = {
    ...at,
    path: file.path,
    message: 'Grow the pool',
    content: Buffer.from(POOL.replace('10', '50 # é')).toString('base64'),
  }
  const write = (more: object) => ann.repos.createOrUpdateFileContents({ ...edit, branch: 'fix/pool', ...more })
  expect(await failed(write({}))).toMatchObject({ name: 'HttpError', code: 422 })
  expect(await failed(write({ sha: main.object.sha }))).toMatchObject({ code: 409 })
  expect(await failed(write({ sha: file.sha, branch: 'main' }))).toMatchObject({
    code: 409,
    message: expect.stringContaining('through a pull request'),
  })
  const { data: written, status } = await write({ sha: file.sha })
  expect(status).toBe(200)

  const proposal = { ...at, title: 'Grow the pool', head: 'fix/pool', base: 'main', body: 'Fixes #3' }
  const pull = { ...at, pull_number: (await ann.pulls.create(proposal)).data.number }
  expect(await failed(ann.pulls.create(proposal))).toMatchObject({
    code: 422,
    message: 'Validation Failed',
    errors: [{ code: 'custom' }],
  })
  expect((await bob.pulls.listFiles(pull)).data).toMatchObject([
    { filename: 'config/pool.ini', patch: '@@ -1,4 +1,4 @@\n-size = 10\n+size = 50 # é\n idle = 30\n \n # limits' },
  ])
  expect(await failed(ann.pulls.createReview({ ...pull, event: 'APPROVE' }))).toMatchObject({ code: 422 })
  expect(await failed(ann.pulls.merge(pull))).toMatchObject({ code: 405 })
  await bob.pulls.createReview({ ...pull, event: 'APPROVE' })
  await bob.repos.createCommitStatus({ ...at, sha: written.commit.sha as string, context: 'ci', state: 'success' })
  expect((await ann.repos.getCombinedStatusForRef({ ...at, ref: 'fix/pool' })).data.state).toBe('success')
  expect(await failed(ann.pulls.merge({ ...pull, sha: main.object.sha }))).toMatchObject({ code: 409 })
  expect((await ann.pulls.merge(pull)).data.merged).toBe(true)

  expect((await ann.issues.get({ ...at, issue_number: 3 })).data).toMatchObject({
    state: 'closed',
    state_reason: 'completed',
  })
  expect((await ann.repos.getContent({ ...at, path: file.path, mediaType: { format: 'raw' } })).data).toContain(
    '50 # é',
  )
  expect((await ann.repos.getContent({ ...at, path: '' })).data).toMatchObject([
    { type: 'file' },
    { type: 'dir', path: 'config' },
  ])
  expect(
    (await ann.repos.getBranchProtection({ ...at, branch: 'main' })).data.required_status_checks?.contexts,
  ).toEqual(['ci'])
  expect((await ann.repos.getBranch({ ...at, branch: 'fix/pool' })).data.protected).toBe(false)
  expect((await ann.repos.compareCommitsWithBasehead({ ...at, basehead: 'fix/pool...main' })).data.status).toBe('ahead')
  expect((await ann.git.deleteRef({ ...at, ref: 'heads/fix/pool' })).status).toBe(204)
  expect(await failed(ann.issues.get({ ...at, issue_number: 99 }))).toMatchObject({ code: 404, message: 'Not Found' })
  expect(await failed(client('wrong').users.getAuthenticated())).toMatchObject({
    code: 401,
    message: 'Bad credentials',
  })
})

describe('a merge', () => {
  test.each(['merge', 'squash', 'rebase'])('by %s keeps what both sides did to one file', async merge_method => {
    const { gh, propose, write, pool, read } = await hub()
    const pull = propose('size', { ...pool('size = 10', 'size = 20'), 'docs/a.md': 'A\n', 'README.md': null })
    write('size', { 'docs/b.md': 'B\n' })
    write('main', pool('retries = 3', 'retries = 9'))
    const { sha } = gh('merge_pull_request', { ...pull, merge_method })
    expect(read()).toBe(POOL.replace('size = 10', 'size = 20').replace('retries = 3', 'retries = 9'))
    const paths = gh('get_tree', { recursive: true }).tree.map(({ path }: Result) => path)
    expect(paths).toEqual(['config', 'config/pool.ini', 'docs', 'docs/a.md', 'docs/b.md'])
    expect(gh('list_commits').items).toHaveLength({ merge: 5, squash: 3, rebase: 4 }[merge_method] as number)
    expect(gh('get_pull_request', pull)).toMatchObject({
      merged: true,
      merge_commit_sha: sha,
      commits: 2,
      changed_files: 4,
    })
  })

  test('is stopped by a conflict with what was merged first, until a merge commit resolves it', async () => {
    const { gh, refusal, propose, write, pool, read } = await hub()
    const [first, second] = ['20', '30'].map(size => propose(`size-${size}`, pool('10', size)))
    expect(gh('get_pull_request', second).mergeable_state).toBe('clean')
    gh('merge_pull_request', first)
    expect(gh('get_pull_request', second)).toMatchObject({ mergeable: false, mergeable_state: 'dirty' })
    expect(refusal('merge_pull_request', second)).toMatch('conflicts in config/pool.ini')
    expect(refusal('update_pull_request_branch', second)).toMatch('Merge conflict')
    write('size-30', pool('10', '25'), { merge: 'main' })
    gh('merge_pull_request', second)
    expect(read()).toContain('size = 25')
  })

  test.each([
    ['an edit and a removal', { 'README.md': 'New\n' }, { 'README.md': null }],
    ['two new files at one path', { 'a.txt': '1' }, { 'a.txt': '2' }],
    ['a file and a folder', { docs: '1' }, { 'docs/a.md': '2' }],
    ['a folder and a file', { 'docs/a.md': '2' }, { docs: '1' }],
  ])('finds a conflict between %s', async (_, ours, theirs) => {
    const { gh, propose, write } = await hub()
    const pull = propose('topic', theirs)
    write('main', ours)
    expect(gh('get_pull_request', pull).mergeable_state).toBe('dirty')
  })

  test("counts each collaborator's last verdict, and no outsider's", async () => {
    const { gh, refusal, propose } = await hub({ required_approvals: 1 })
    const pull = propose('topic', { 'a.txt': 'A' })
    const review = (event: string, actor: string) => gh('create_review', { ...pull, event, body: 'Hm' }, actor)
    review('APPROVE', 'eve')
    expect(refusal('merge_pull_request', pull)).toMatch('At least 1 approving review')
    review('APPROVE', 'bob')
    const { id: review_id } = review('REQUEST_CHANGES', 'cy')
    review('COMMENT', 'cy')
    expect(refusal('merge_pull_request', pull)).toMatch('1 review requesting changes')
    gh('dismiss_review', { ...pull, review_id, message: 'Done' })
    expect(refusal('merge_pull_request', pull, 'eve')).toMatch('Must have push access')
    expect(gh('merge_pull_request', pull).merged).toBe(true)
    expect(refusal('merge_pull_request', pull)).toMatch('it is merged')
  })

  test('waits for checks and approvals of the newest commit, on a head that is up to date', async () => {
    const { gh, refusal, propose, write } = await hub()
    const pull = propose('topic', { 'a.txt': 'A' }, { draft: true })
    write('main', { 'b.txt': 'B' })
    gh('update_branch_protection', {
      branch: 'main',
      required_status_checks: { strict: true, contexts: ['ci'] },
      required_pull_request_reviews: { dismiss_stale_reviews: true },
    })
    const state = () => gh('get_pull_request', pull).mergeable_state
    const pass = (state = 'success') => {
      gh('create_review', { ...pull, event: 'APPROVE' }, 'bob')
      gh('create_status', { sha: 'topic', context: 'ci', state })
    }
    expect(state()).toBe('draft')
    gh('update_pull_request', { ...pull, draft: false })
    pass('failure')
    expect(refusal('merge_pull_request', pull)).toBe('Required status check "ci" is failing.')
    pass()
    expect(state()).toBe('behind')
    gh('update_pull_request_branch', pull)
    expect(refusal('merge_pull_request', pull)).toMatch(/At least 1 approving.*"ci" is expected/)
    pass()
    gh('create_status', { sha: 'topic', context: 'coverage', state: 'failure' })
    expect(state()).toBe('unstable')
    expect(gh('merge_pull_request', pull).merged).toBe(true)
  })

  test('closes the issues that it fixes only once it reaches the default branch', async () => {
    const { gh, propose, write } = await hub()
    for (const title of ['One', 'Two', 'Three']) gh('create_issue', { title })
    gh('create_ref', { ref: 'next' })
    gh('merge_pull_request', propose('topic', { 'a.txt': 'A' }, { base: 'next', body: 'Fixes #1' }))
    write('next', { 'b.txt': 'B' }, { message: 'Resolves acme/api#2, see #3' })
    const pull_number = gh('create_pull_request', { head: 'next', title: 'Release' }).number
    expect(gh('get_repo').open_issues_count).toBe(4)
    gh('merge_branch', { base: 'main', head: 'next' })
    expect(gh('list_issues').items.map(({ title }: Result) => title)).toEqual(['Three', 'One'])
    expect(gh('get_pull_request', { pull_number }).merged).toBe(true)
  })
})

test('a pull request closes with its branch, and reopens only when that is back', async () => {
  const { gh, refusal, propose } = await hub()
  const pull = propose('topic', { 'a.txt': 'A' })
  const { sha } = gh('get_pull_request', pull).head
  gh('delete_ref', { ref: 'topic' })
  expect(refusal('update_pull_request', { ...pull, state: 'open' })).toMatch('no branch topic')
  gh('create_ref', { ref: 'topic', sha: sha.slice(0, 7) })
  expect(gh('update_pull_request', { ...pull, state: 'open' }).state).toBe('open')
  expect(refusal('update_ref', { ref: 'topic', sha: 'main' })).toMatch('not a fast forward')
})

test('a review comments only on lines that the patch shows', async () => {
  const { gh, refusal, propose, pool } = await hub()
  const pull = propose('topic', pool('10', '20'))
  const on = (line: number) => ({
    ...pull,
    event: 'COMMENT',
    comments: [{ path: 'config/pool.ini', line, body: 'Why?' }],
  })
  expect(refusal('create_review', on(5), 'bob')).toMatch('not part of the diff')
  gh('create_review', on(4), 'bob')
  expect(gh('list_review_comments', pull).items).toMatchObject([{ line: 4, user: { login: 'bob' } }])
})

test('an outsider opens issues in a public repository, but neither triages them nor sees a private one', async () => {
  const { gh, refusal, call } = await hub()
  expect(gh('create_issue', { title: 'Broken', labels: ['urgent'], assignees: ['ann'] }, 'eve')).toMatchObject({
    labels: [],
    assignees: [],
  })
  expect(refusal('create_issue', { title: 'Mine', assignees: ['eve'] })).toMatch('eve cannot be assigned')
  const absent = refusal('get_repo', { repo: 'vault' }, 'eve')
  call('github_create_repo', { name: 'vault', private: true })
  gh('create_or_update_file', { repo: 'vault', path: 'keys.txt', content: 'Broken keys', message: 'Start' })
  gh('create_issue', { repo: 'vault', title: 'Broken lock' })
  expect(refusal('get_repo', { repo: 'vault' }, 'eve')).toBe(absent)
  const counts = (actor: string) =>
    ['issues', 'code'].map(what => call(`github_search_${what}`, { q: 'broken' }, actor).total_count)
  expect([counts('ann'), counts('eve')]).toEqual([
    [2, 1],
    [1, 0],
  ])
})

test('assignees, those who are mentioned and those who took part are told, but never the one who acts', async () => {
  const { gh, world } = await hub()
  const { number: issue_number } = gh('create_issue', { title: 'Slow', assignees: ['bob', 'ann'] })
  gh('create_comment', { issue_number, body: 'Seen this, @cy? Mail me@eve.example' }, 'bob')
  const told = Notes.list(world).map(({ author, text }) => `${People.get(world, author).handle}: ${text.split(':')[0]}`)
  expect(told).toEqual(['bob: @ann opened #1', 'ann: @bob commented', 'cy: @bob commented'])
})

test('lists and searches select by label, person, state, words and date', async () => {
  const { gh, call, act, propose } = await hub()
  gh('create_issue', { title: 'Slow login', labels: ['bug', 'good first issue'], assignees: ['bob'] })
  gh('create_issue', { title: 'Dark theme', body: 'On the login page' }, 'bob')
  gh('create_issue', { title: 'Crash', labels: ['Bug'] })
  gh('update_issue', { issue_number: 3, state: 'closed', state_reason: 'not_planned' })
  gh('request_reviewers', { ...propose('topic', { 'src/a.js': 'login()' }), reviewers: ['cy'] })
  const numbers = ({ items }: Result) => items.map(({ number }: Result) => number)
  const search = (q: string) => numbers(call('github_search_issues', { q }))
  expect(numbers(gh('list_issues', { labels: 'BUG', state: 'all', direction: 'asc' }))).toEqual([1, 3])
  expect(numbers(gh('list_issues', { assignee: 'none', creator: 'ann' }))).toEqual([4])
  expect(search('login')).toEqual([2, 1])
  expect(search('login in:title')).toEqual([1])
  expect(search('label:"good first issue" assignee:bob')).toEqual([1])
  expect(search('is:issue -label:bug')).toEqual([2])
  expect(search('is:pr review-requested:cy author:@me')).toEqual([4])
  expect(search('closed:2024-03-01..2024-03-04')).toEqual([3])
  expect(search('created:>2024-03-04')).toEqual([])
  expect(search('repo:acme/other')).toEqual([])
  expect(act('github_search_issues', { q: 'milestone:v1' })).toMatchObject({ rule: 'unsupported' })
  expect(gh('list_commits', { sha: 'topic', path: 'src' }).items).toHaveLength(1)
})

test('a world is given a past, and seeds a pull request in one step', async () => {
  const input = {
    repo: 'website',
    head: 'hotfix',
    title: 'Hot fix',
    files: { 'a.txt': 'A' },
    checks: { ci: 'failure' },
    reviewers: ['ann'],
  }
  const { call } = await office({
    packs: [github],
    staff,
    seed: [{ do: 'github_seed_pull_request', as: 'bob', ago: '1h', input }],
  })
  expect(call('github_list_pull_requests', { repo: 'website', state: 'all' }).items).toMatchObject([
    {
      title: 'Hot fix',
      user: { login: 'bob' },
      created_at: '2024-03-04T08:00:00Z',
      requested_reviewers: [{ login: 'ann' }],
    },
    { state: 'open' },
    { merged: true },
  ])
  expect(call('github_get_combined_status', { repo: 'website', ref: 'hotfix' }).state).toBe('failure')
})

describe('texts', () => {
  const lines = fc.array(fc.constantFrom('a\n', 'b\n', 'c\n', 'd\n'), { maxLength: 25 })
  const check = <Values extends [unknown, ...unknown[]]>(property: fc.IProperty<Values>) =>
    fc.assert(property, { seed: 1, numRuns: 300 })

  test('hash as SHA-1 does', () => {
    check(
      fc.property(
        fc.string({ unit: 'grapheme', maxLength: 90, size: 'max' }),
        text => sha1(text) === createHash('sha1').update(text).digest('hex'),
      ),
    )
  })

  test('have a patch that turns one into the other, in the fewest lines', () => {
    const applied = (old: string[], patch: string) => {
      const made: string[] = []
      let at = 0
      for (const line of patch ? patch.split('\n') : []) {
        const [, start, count] = /^@@ -(\d+)(,0)?/.exec(line) ?? []
        if (start) while (at < Number(start) - Number(!count)) made.push(old[at++])
        else if (line[0] !== '+') expect(old[at++]).toBe(`${line.slice(1)}\n`)
        if (line[0] === ' ' || line[0] === '+') made.push(`${line.slice(1)}\n`)
      }
      return [...made, ...old.slice(at)]
    }
    const common = (a: string[], b: string[]) =>
      a.reduce(
        (row, line) =>
          b.reduce(
            (next, other, at) => next.concat(line === other ? row[at] + 1 : Math.max(row[at + 1], next[at])),
            [0],
          ),
        Array(b.length + 1).fill(0),
      )[b.length]
    check(
      fc.property(lines, lines, (old, next) => {
        const { patch, additions, deletions } = patchOf(old.join(''), next.join(''))
        expect(applied(old, patch)).toEqual(next)
        expect(additions + deletions).toBe(old.length + next.length - 2 * common(old, next))
      }),
    )
  })

  test('merge alike from either side, and to the one side that changed', () => {
    const text = lines.map(all => all.join(''))
    check(
      fc.property(text, text, text, (base, ours, theirs) => {
        expect([mergedText(base, ours, base), mergedText(base, ours, ours)]).toEqual([ours, ours])
        expect(mergedText(base, ours, theirs)).toBe(mergedText(base, theirs, ours))
      }),
    )
    expect(mergedText('a\nb\nc\n', 'A\nb\nc\n', 'a\nb\nC\n')).toBe('A\nb\nC\n')
    expect(mergedText('a\nb\nc\n', 'A\nb\nc\n', 'a\nB\nc\n')).toBeUndefined()
  })

  test('that differ in very many lines are replaced whole', () => {
    const numbered = (mark: string) => Array.from({ length: 5000 }, (_, at) => `${at % 2 ? at : mark}\n`).join('')
    expect(patchOf(numbered('x'), numbered('y'))).toMatchObject({ additions: 4999, deletions: 4999 })
  })
})

test("a reviewer's client reads the whole diff, comments on a line and follows a record's links", async () => {
  const files = { 'config/pool.ini': POOL.replace('10', '50'), 'NEWS.md': 'Bigger\n', 'README.md': null }
  const proposal = { do: 'github_seed_pull_request', input: { repo, head: 'grow', title: 'Grow', files } }
  const { url, token } = await servedOffice(setting({}, proposal))
  const ann = new Octokit({ baseUrl: url, auth: token, log: { ...console, debug() {}, info() {}, error() {} } })
  const at = { owner: 'acme', repo }
  const [pull, issue] = [
    { ...at, pull_number: 1 },
    { ...at, issue_number: 1 },
  ]

  const diff = String((await ann.pulls.get({ ...pull, mediaType: { format: 'diff' } })).data)
  expect(diff).toContain(
    'diff --git a/NEWS.md b/NEWS.md\nnew file mode 100644\n--- /dev/null\n+++ b/NEWS.md\n@@ -0,0 +1 @@\n+Bigger\n',
  )
  expect(diff).toContain('deleted file mode 100644\n--- a/README.md\n+++ /dev/null\n')
  expect(diff).toContain('+++ b/config/pool.ini\n@@ -1,4 +1,4 @@\n-size = 10\n+size = 50\n')

  const { data } = await ann.pulls.get(pull)
  expect(data.issue_url).toBe(`${url}/repos/acme/api/issues/1`)
  const remark = { ...pull, commit_id: data.head.sha, path: 'config/pool.ini', body: 'Why 50?' }
  expect((await ann.pulls.createReviewComment({ ...remark, line: 1 })).data).toMatchObject({ body: 'Why 50?', line: 1 })
  await expect(ann.pulls.createReviewComment({ ...remark, line: 6 })).rejects.toMatchObject({ status: 422 })
  await expect(ann.checks.listForRef({ ...at, ref: 'grow' })).rejects.toThrow('check runs are not supported')

  await ann.issues.addLabels({ ...issue, labels: ['old'] })
  await ann.issues.setLabels({ ...issue, labels: ['new'] })
  expect((await ann.issues.listLabelsOnIssue(issue)).data.map(({ name }) => name)).toEqual(['new'])
  expect((await ann.issues.listAssignees(at)).data.map(({ login }) => login)).toEqual(['ann', 'bob', 'cy'])

  await ann.issues.create({ ...at, title: 'Later', milestone: null })
  const found = async (q: string) =>
    (await ann.request('GET /search/issues', { q })).data.items.map(item => item.number)
  expect([await found('is:open'), await found('sort:created-asc'), await found('draft:false')]).toEqual([
    [2, 1],
    [1, 2],
    [1],
  ])
})

test('a file keeps its bytes, and its link leads back to it', async () => {
  const { url, token } = await servedOffice(setting())
  const ann = new Octokit({ baseUrl: url, auth: token, log: { ...console, debug() {}, info() {}, error() {} } })
  const put = (path: string, bytes: Buffer) =>
    ann.repos.createOrUpdateFileContents({
      owner: 'acme',
      repo,
      path,
      message: 'Add',
      content: bytes.toString('base64'),
    })
  const bytes = Buffer.from('\ufeffname\r\n\ufffd\r\n')
  const { data } = await put('C#/what?.csv', bytes)
  const read = await fetch(data.content?.url as string, { headers: { Authorization: `Bearer ${token}` } })
  expect(Buffer.from(((await read.json()) as Result).content, 'base64')).toEqual(bytes)
  await expect(put('logo.png', Buffer.of(0x89, 0x50))).rejects.toThrow('only files of UTF-8 text')
})

test('a search does not read the comments that a role does not see', async () => {
  const roles = { agent: { sees: { 'github.Comment': { rows: 'row.user.login == actor.name' } } } }
  const { call } = await office({ ...setting(), law: { roles } })
  call('github_create_issue', { repo, title: 'Outage' })
  call('github_create_comment', { repo, issue_number: 1, body: 'The password leaked' })
  const found = (q: string, actor: string) => call('github_search_issues', { q }, actor).total_count
  expect([found('password', 'ann'), found('password', 'bob'), found('commenter:ann', 'bob')]).toEqual([1, 0, 0])
})

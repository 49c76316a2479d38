// Files. An action takes and gives plain text, which over HTTP is base64.

import * as z from 'zod'
import {
  type Api,
  type Arguments,
  bytesOfBase64,
  failure,
  fromBase64,
  type HttpReply,
  type HttpRequest,
  operation,
  type Shown,
  toBase64,
} from '../kit/index.ts'
import { Branches, Commits, escaped, linksTo, type Repo } from './code-records.ts'
import { declined, invalid, notFound } from './errors.ts'
import { branchOf, commitOf, InRepo, REPO, Ref, repoOf, Text, writableRepo } from './finding.ts'
import { treeOf } from './history.ts'
import { commit, mergeCommit, push } from './pushing.ts'
import { firstCommit, isEmpty } from './repos.ts'
import { Blobs, type Change, descendants, type Entry, entriesOf, entryAt, textOf } from './trees.ts'

const [LONGEST_FILE, MOST_FILES, DEEPEST_PATH] = [262_144, 500, 32]
const [MOST_IN_FOLDER, MOST_IN_TREE] = [1000, 100_000]

export const Content = z.string().max(LONGEST_FILE)
const Path = z
  .string()
  .max(1024)
  .refine(path => {
    const parts = path.split('/')
    return parts.length <= DEEPEST_PATH && parts.every(part => !/^(\.{0,2}|\.git)$|\p{Cc}/iu.test(part))
  }, `expected a path such as src/app.js, at most ${DEEPEST_PATH} deep`)
export const Files = z
  .array(z.strictObject({ path: Path, content: Content.nullable().describe('The whole text, or null to delete it') }))
  .max(MOST_FILES)
  .refine(files => new Set(files.map(({ path }) => path)).size === files.length, 'a path is given twice')
export const Message = Text.min(1).describe('The commit message')
const OnBranch = InRepo.extend({ message: Message, branch: Ref.optional().describe('By default the default branch') })
const FILE = `${REPO}/contents/:path{.+}`

function described({ world }: Api, repo: Repo, ref: string, path: string, { name, type, sha }: Entry): Shown {
  const size = type === 'blob' ? Blobs.get(world, sha).size : 0
  const links = linksTo(world, repo.id, `contents/${escaped(path)}`, escaped(`${type}/${ref}/${path}`))
  return { type: type === 'blob' ? 'file' : 'dir', name, path, sha, size, ...links }
}

function decodedContent({ content, ...given }: Arguments): Arguments {
  if (typeof content !== 'string') return { ...given, content }
  const text = fromBase64(content)
  if (text !== undefined) return { ...given, content: text }
  if (bytesOfBase64(content) === undefined) throw invalid('content', 'content is not valid Base64')
  throw failure('unsupported', 'only files of UTF-8 text are supported')
}

function encodedContent(found: Shown, { headers }: HttpRequest): HttpReply {
  if (found.type === 'dir') return { body: found.entries }
  const text = found.content as string
  if (headers.accept?.includes('.raw')) return { body: text, headers: { 'Content-Type': 'text/plain; charset=utf-8' } }
  return { body: { ...found, encoding: 'base64', content: toBase64(text).replace(/.{1,60}/g, '$&\n') } }
}

function commitTo(api: Api, repo: Repo, name: string | undefined, changes: readonly Change[], message: string): string {
  if (isEmpty(api, repo) && (name ?? repo.defaultBranch) === repo.defaultBranch)
    return firstCommit(api, repo, changes, message)
  const branch = branchOf(api, repo, name)
  const { id } = commit(api, repo, { parents: [branch.sha], changes, message })
  push(api, repo, branch, id)
  return id
}

/** `sha` must be that of the file as it is now, so that nobody overwrites what they have not read. */
function changeFile(api: Api, input: z.output<typeof OnBranch> & Change & { sha?: string }): Shown {
  const { world } = api
  const repo = writableRepo(api, input)
  const { path, content, sha, message, branch = repo.defaultBranch } = input
  const old = entryAt(world, treeOf(world, Branches.first(world, 'name', [repo.id, branch])?.sha), path)
  if (!old && content === null) throw notFound(`file ${path} on ${branch}`)
  if (old?.type === 'blob' && sha === undefined) throw declined(422, 'Invalid request.\n\n"sha" wasn\'t supplied.')
  if (old?.type === 'blob' && sha !== old.sha) throw declined(409, `${path} does not match ${sha}`)
  const made = Commits.get(world, commitTo(api, repo, branch, [{ path, content }], message))
  const file = entryAt(world, made.tree, path)
  const { commit: inner, author: _author, committer: _committer, ...outer } = api.show(Commits, made)
  return { content: file ? described(api, repo, branch, path, file) : null, commit: { ...outer, ...(inner as Shown) } }
}

export const contentOperations = {
  get_content: operation({
    description: "Gives a file's text and its `sha`, or a folder's `entries`.",
    input: InRepo.extend({
      path: z.string().max(1024).default('').describe('By default the top folder'),
      ref: Ref.optional().describe('A branch or a commit. By default the default branch'),
    }),
    http: {
      at: [`GET ${FILE}`, `GET ${REPO}/contents`, `GET ${REPO}/readme`],
      input: (given, { path }) => (/^(\/[^/]+){3}\/readme$/.test(path) ? { ...given, path: 'README.md' } : given),
      reply: encodedContent,
    },
    handler(api, input): Shown {
      const repo = repoOf(api, input)
      const { ref = repo.defaultBranch } = input
      const parts = input.path.split('/').filter(Boolean)
      const path = parts.join('/')
      const entry = entryAt(api.world, commitOf(api, repo, ref).tree, path)
      if (!entry) throw notFound(`file or folder ${path} on ${ref}`)
      const found = described(api, repo, ref, path, entry)
      if (entry.type === 'blob') return { ...found, encoding: 'utf-8', content: textOf(api.world, entry.sha) }
      const entries = entriesOf(api.world, entry.sha).slice(0, MOST_IN_FOLDER)
      return {
        ...found,
        entries: entries.map(inner => described(api, repo, ref, [...parts, inner.name].join('/'), inner)),
      }
    },
  }),
  get_tree: operation({
    description: 'Lists the paths at a branch or a commit: with `recursive`, those in every folder.',
    input: InRepo.extend({
      tree_sha: Ref.optional().describe('A branch or a commit'),
      recursive: z.boolean().default(false),
    }),
    http: {
      at: `GET ${REPO}/git/trees/:tree_sha{.+}`,
      input: given => ({ ...given, recursive: 'recursive' in given }),
    },
    handler(api, { tree_sha, recursive, ...input }) {
      const { world } = api
      const { tree } = commitOf(api, repoOf(api, input), tree_sha)
      const entries = recursive ? [...descendants(world, tree)] : entriesOf(world, tree)
      const shown = entries.slice(0, MOST_IN_TREE).map(({ name: path, type, sha }) => ({
        path,
        type,
        sha,
        ...(type === 'blob' ? { mode: '100644', size: Blobs.get(world, sha).size } : { mode: '040000' }),
      }))
      return { sha: tree, tree: shown, truncated: entries.length > MOST_IN_TREE }
    },
  }),
  create_or_update_file: operation({
    description: 'Commits one file. To replace a file, give the `sha` that github_get_content gave for it.',
    input: OnBranch.extend({ path: Path, content: Content.describe('The whole text'), sha: Ref.optional() }),
    http: {
      at: `PUT ${FILE}`,
      input: decodedContent,
      reply: (body, request) => ({ body, status: (request.body as Arguments).sha ? 200 : 201 }),
    },
    handler: changeFile,
  }),
  delete_file: operation({
    description: 'Commits the removal of one file, given its present `sha`.',
    input: OnBranch.extend({ path: Path, sha: Ref }),
    http: `DELETE ${FILE}`,
    handler: (api, input) => changeFile(api, { ...input, content: null }),
  }),
  push_files: operation({
    description:
      'Commits several files to a branch at once. To resolve conflicts, name the other branch as `merge`, and give the text that each conflicting file should have.',
    input: OnBranch.extend({
      files: Files.min(1),
      merge: Ref.optional().describe('A branch that this commit merges in'),
    }),
    handler(api, { files, message, merge, ...input }) {
      const repo = writableRepo(api, input)
      if (merge === undefined)
        return api.show(Commits, api.get(Commits, commitTo(api, repo, input.branch, files, message)))
      const branch = branchOf(api, repo, input.branch)
      const made = mergeCommit(api, repo, branch, commitOf(api, repo, merge).id, { message, resolved: files })
      push(api, repo, branch, made.id)
      return api.show(Commits, made)
    },
  }),
}

// Files and folders, stored once each under a hash of what they hold, so that a commit costs only what it changes.

import type { WorldView } from 'tickworld'
import { type Api, records } from '../kit/index.ts'
import { mergedText, type Patch, patchOf } from './diff.ts'
import { invalid } from './errors.ts'
import { sha1 } from './sha1.ts'

export interface Entry {
  readonly name: string
  readonly type: 'blob' | 'tree'
  readonly sha: string
}

/** The new text of a file, or null to remove it. */
export interface Change {
  readonly path: string
  readonly content: string | null
}

export interface Difference {
  readonly path: string
  /** The blobs. A file that is added or removed lacks one. */
  readonly before?: string
  readonly after?: string
}

export const Blobs = records<{ readonly id: string; readonly text: string; readonly size: number }>('github.Blob')
export const Trees = records<{ readonly id: string; readonly entries: readonly Entry[] }>('github.Tree')

export const EMPTY_TREE = sha1('tree 0\0')

export function entriesOf(world: WorldView, tree: string): readonly Entry[] {
  return tree === EMPTY_TREE ? [] : Trees.get(world, tree).entries
}

export function textOf(world: WorldView, blob: string | undefined): string {
  return blob === undefined ? '' : Blobs.get(world, blob).text
}

/** The empty path is the root. */
export function entryAt(world: WorldView, tree: string, path: string): Entry | undefined {
  let entry: Entry | undefined = { name: '', type: 'tree', sha: tree }
  for (const part of path.split('/').filter(Boolean))
    entry = entry?.type === 'tree' ? entriesOf(world, entry.sha).find(({ name }) => name === part) : undefined
  return entry
}

/** Every file and folder, each named by its whole path. */
export function* descendants(world: WorldView, tree: string, prefix = ''): Generator<Entry> {
  for (const entry of entriesOf(world, tree)) {
    yield { ...entry, name: prefix + entry.name }
    if (entry.type === 'tree') yield* descendants(world, entry.sha, `${prefix}${entry.name}/`)
  }
}

function storeBlob(api: Api, text: string): string {
  const size = new TextEncoder().encode(text).length
  const id = sha1(`blob ${size}\0${text}`)
  return (Blobs.find(api.world, id) ?? api.create(Blobs, { id, text, size })).id
}

function storeTree(api: Api, entries: Entry[]): string {
  if (entries.length === 0) return EMPTY_TREE
  entries.sort((a, b) => (a.name < b.name ? -1 : 1))
  const id = sha1(`tree ${JSON.stringify(entries)}`)
  return (Trees.find(api.world, id) ?? api.create(Trees, { id, entries })).id
}

/** A folder that is left empty goes. */
export function treeWith(api: Api, tree: string, changes: readonly Change[], prefix = ''): string {
  const entries = new Map(entriesOf(api.world, tree).map(entry => [entry.name, entry]))
  const within = new Map<string, Change[]>()
  const files: Change[] = []
  for (const { path, content } of changes) {
    const slash = path.indexOf('/')
    const name = slash < 0 ? path : path.slice(0, slash)
    if (slash >= 0) {
      if (!within.has(name)) within.set(name, [])
      within.get(name)?.push({ path: path.slice(slash + 1), content })
    } else if (content !== null) files.push({ path, content })
    else if (entries.get(name)?.type === 'blob') entries.delete(name)
    else throw invalid('path', `there is no file ${prefix}${name} to remove`)
  }
  for (const [name, inner] of within) {
    const { type = 'tree', sha: old = EMPTY_TREE } = entries.get(name) ?? {}
    if (type === 'blob') throw invalid('path', `${prefix}${name} is a file, and not a folder`)
    const sha = treeWith(api, old, inner, `${prefix}${name}/`)
    if (sha === EMPTY_TREE) entries.delete(name)
    else entries.set(name, { name, type, sha })
  }
  for (const { path: name, content } of files) {
    if (entries.get(name)?.type === 'tree') throw invalid('path', `${prefix}${name} is a folder, and not a file`)
    entries.set(name, { name, type: 'blob', sha: storeBlob(api, content as string) })
  }
  return storeTree(api, [...entries.values()])
}

/** In order of path. Folders that are alike are not opened. */
export function differences(world: WorldView, before: string, after: string, prefix = ''): Difference[] {
  if (before === after) return []
  const sides = [before, after].map(tree => new Map(entriesOf(world, tree).map(entry => [entry.name, entry])))
  return [...new Set(sides.flatMap(side => [...side.keys()]))].sort().flatMap(name => {
    const shas = (type: Entry['type']): (string | undefined)[] =>
      sides.map(side => (side.get(name)?.type === type ? side.get(name)?.sha : undefined))
    const [[old, next], [oldTree = EMPTY_TREE, nextTree = EMPTY_TREE]] = [shas('blob'), shas('tree')]
    const file = old === next ? [] : [{ path: prefix + name, before: old, after: next }]
    return [...file, ...differences(world, oldTree, nextTree, `${prefix}${name}/`)]
  })
}

/** In GitHub's shape. */
export function changedFile(world: WorldView, { path, before, after }: Difference): Patch & Record<string, unknown> {
  const patch = patchOf(textOf(world, before), textOf(world, after))
  const status = !before ? 'added' : after ? 'modified' : 'removed'
  return { sha: after ?? before, filename: path, status, changes: patch.additions + patch.deletions, ...patch }
}

/** As `git diff` writes them. */
export function diffOf(world: WorldView, all: readonly Difference[]): string {
  const texts = all.map(({ path, before, after }) => {
    const { patch } = patchOf(textOf(world, before), textOf(world, after))
    const mode = before && after ? '' : `${before ? 'deleted' : 'new'} file mode 100644\n`
    const names = `--- ${before ? `a/${path}` : '/dev/null'}\n+++ ${after ? `b/${path}` : '/dev/null'}\n`
    return `diff --git a/${path} b/${path}\n${mode}${patch && `${names}${patch}\n`}`
  })
  return texts.join('')
}

/** What to change in `ours` so that it has all that `theirs` did since `base`, and the paths where that cannot be. */
export function mergeTrees(
  world: WorldView,
  base: string,
  ours: string,
  theirs: string,
): { changes: Change[]; conflicts: string[] } {
  const [changes, conflicts]: [Change[], string[]] = [[], []]
  const own = new Map(differences(world, base, ours).map(difference => [difference.path, difference]))
  const added = [...own.values()].filter(({ after }) => after).map(({ path }) => path)
  const folders = new Set(added.flatMap(foldersOf))
  for (const { path, before, after } of differences(world, base, theirs)) {
    const mine = own.get(path)
    if (mine && mine.after === after) continue
    // One side may have a file where the other has a folder.
    const clashes = after && (folders.has(path) || foldersOf(path).some(folder => own.get(folder)?.after))
    let content: string | null | undefined = after ? textOf(world, after) : null
    if (mine)
      content =
        before && mine.after && after
          ? mergedText(textOf(world, before), textOf(world, mine.after), textOf(world, after))
          : undefined
    if (clashes || content === undefined) conflicts.push(path)
    else changes.push({ path, content })
  }
  return { changes, conflicts }
}

function foldersOf(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))
}

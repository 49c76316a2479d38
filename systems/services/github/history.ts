// Walks of the graph of commits. They go from the newest down, and so meet each commit after all its descendants.

import type { WorldView } from 'tickworld'
import { type Commit, Commits } from './code-records.ts'
import { type Difference, differences, EMPTY_TREE, mergeTrees } from './trees.ts'

const [OURS, THEIRS, BOTH] = [1, 2, 3]

/** Each commit, with a bit for each of the tips that reach it, and whether all the rest are reached by them all. */
function* painted(world: WorldView, tips: readonly string[]): Generator<[Commit, number, boolean]> {
  const all = (1 << tips.length) - 1
  const frontier = new Map<string, { commit: Commit; paint: number }>()
  const reach = (sha: string, paint: number): void => {
    frontier.set(sha, { commit: Commits.get(world, sha), paint: paint | (frontier.get(sha)?.paint ?? 0) })
  }
  for (const [at, sha] of tips.entries()) reach(sha, 1 << at)
  while (frontier.size > 0) {
    const waiting = [...frontier.values()]
    const { commit, paint } = waiting.reduce((a, b) => (a.commit.serial > b.commit.serial ? a : b))
    yield [commit, paint, waiting.every(other => other.paint === all)]
    frontier.delete(commit.id)
    for (const parent of commit.parents) reach(parent, paint)
  }
}

/** It comes first, and then its ancestors. */
export function* ancestry(world: WorldView, sha: string): Generator<Commit> {
  for (const [commit] of painted(world, [sha])) yield commit
}

interface Divergence {
  /** The newest common ancestor. A repository has one root, so there always is one. */
  readonly base: Commit
  /** What only `theirs` has, oldest first. */
  readonly ahead: readonly Commit[]
  /** How many only `ours` has. */
  readonly behind: number
}

export function divergence(world: WorldView, ours: string, theirs: string): Divergence {
  const ahead: Commit[] = []
  let base: Commit | undefined
  let behind = 0
  for (const [commit, paint, settled] of painted(world, [ours, theirs])) {
    if (paint === OURS) behind++
    if (paint === THEIRS) ahead.push(commit)
    if (paint === BOTH) base ??= commit
    if (settled) break
  }
  return { base: base as Commit, ahead: ahead.reverse(), behind }
}

export function treeOf(world: WorldView, sha: string | undefined): string {
  return sha === undefined ? EMPTY_TREE : Commits.get(world, sha).tree
}

/** What `theirs` has changed since the two parted. */
export function proposed(world: WorldView, ours: string, theirs: string): Difference[] {
  return differences(world, divergence(world, ours, theirs).base.tree, treeOf(world, theirs))
}

export function mergeOf(world: WorldView, ours: string, theirs: string): Divergence & ReturnType<typeof mergeTrees> {
  const parted = divergence(world, ours, theirs)
  return { ...parted, ...mergeTrees(world, parted.base.tree, treeOf(world, ours), treeOf(world, theirs)) }
}

// Texts compared line by line (Myers, 1986), as patches and as three-way merges.

/** The old lines from `from` up to `to` give way to `lines`. */
interface Edit {
  readonly from: number
  readonly to: number
  readonly lines: readonly string[]
}

export interface Patch {
  readonly additions: number
  readonly deletions: number
  readonly patch: string
}

/** Past so many changed lines, all that lies between the first and the last counts as one edit. */
const MOST_STEPS = 1000
const CONTEXT = 3

/** Each keeps its line end. */
function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? []
}

/** Whether a path with so many steps comes to its diagonal by adding a line, and not by removing one. */
function comesByAdding(previous: Int32Array, at: number): boolean {
  return at === 0 || (at < previous.length && previous[at - 1] < previous[at])
}

/** For each number of steps: how far into `old` they reach, on the diagonals -steps, -steps + 2 ... steps. */
function reaches(old: readonly string[], next: readonly string[]): Int32Array[] | undefined {
  const rounds: Int32Array[] = []
  for (let steps = 0; steps <= MOST_STEPS; steps++) {
    const [previous, round] = [rounds.at(-1), new Int32Array(steps + 1)]
    rounds.push(round)
    for (let at = 0; at <= steps; at++) {
      const diagonal = 2 * at - steps
      let x = !previous ? 0 : comesByAdding(previous, at) ? previous[at] : previous[at - 1] + 1
      while (x < old.length && old[x] === next[x - diagonal]) x++
      round[at] = x
      if (x === old.length && x - diagonal === next.length) return rounds
    }
  }
  return undefined
}

function shortestEdits(old: readonly string[], next: readonly string[]): Edit[] {
  const rounds = old.length > 0 && next.length > 0 ? reaches(old, next) : undefined
  if (!rounds) return old.length + next.length > 0 ? [{ from: 0, to: old.length, lines: next }] : []
  const spans: { from: number; to: number; start: number; end: number }[] = []
  let diagonal = old.length - next.length
  for (let steps = rounds.length - 1; steps > 0; steps--) {
    const [previous, at] = [rounds[steps - 1], (diagonal + steps) / 2]
    const added = Number(comesByAdding(previous, at))
    diagonal += added ? 1 : -1
    const from = previous[at - 1 + added]
    const step = { from, to: from + 1 - added, start: from - diagonal, end: from - diagonal + added }
    const later = spans.at(-1)
    if (later?.from === step.to) Object.assign(later, { from, start: step.start })
    else spans.push(step)
  }
  return spans.reverse().map(({ from, to, start, end }) => ({ from, to, lines: next.slice(start, end) }))
}

/** In order, with at least one kept line between any two. */
function editsOf(old: readonly string[], next: readonly string[]): Edit[] {
  const shorter = Math.min(old.length, next.length)
  let [head, tail] = [0, 0]
  while (head < shorter && old[head] === next[head]) head++
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++
  const edits = shortestEdits(old.slice(head, old.length - tail), next.slice(head, next.length - tail))
  return edits.map(({ from, to, lines }) => ({ from: from + head, to: to + head, lines }))
}

function marked(mark: string, lines: readonly string[]): string {
  return lines.map(line => mark + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('')
}

function rangeText(start: number, count: number): string {
  return count === 1 ? `${start + 1}` : `${count === 0 ? start : start + 1},${count}`
}

/** The hunks of a unified diff. */
export function patchOf(before: string, after: string): Patch {
  const old = linesOf(before)
  const hunks: Edit[][] = []
  for (const edit of editsOf(old, linesOf(after))) {
    const hunk = hunks.at(-1)
    if (hunk && edit.from - hunk[hunk.length - 1].to <= 2 * CONTEXT) hunk.push(edit)
    else hunks.push([edit])
  }
  let [additions, deletions, patch] = [0, 0, '']
  for (const hunk of hunks) {
    const start = Math.max(0, hunk[0].from - CONTEXT)
    const end = Math.min(old.length, hunk[hunk.length - 1].to + CONTEXT)
    const shift = additions - deletions
    let [at, body] = [start, '']
    for (const { from, to, lines } of hunk) {
      body += marked(' ', old.slice(at, from)) + marked('-', old.slice(from, to)) + marked('+', lines)
      additions += lines.length
      deletions += to - from
      at = to
    }
    const grown = rangeText(start + shift, end - start + additions - deletions - shift)
    patch += `@@ -${rangeText(start, end - start)} +${grown} @@\n${body}${marked(' ', old.slice(at, end))}`
  }
  return { additions, deletions, patch: patch.slice(0, -1) }
}

/** Undefined if they conflict: as in git, where the two sides make different edits that overlap or touch. */
export function mergedText(base: string, ours: string, theirs: string): string | undefined {
  const old = linesOf(base)
  const edits = [ours, theirs].flatMap(side => editsOf(old, linesOf(side))).sort((a, b) => a.from - b.from)
  let [text, last] = ['', { from: -1, to: -1, lines: [] } as Edit]
  for (const edit of edits) {
    const lines = edit.lines.join('')
    if (edit.from > last.to) text += old.slice(Math.max(0, last.to), edit.from).join('') + lines
    else if (edit.from !== last.from || edit.to !== last.to || lines !== last.lines.join('')) return undefined
    last = edit
  }
  return text + old.slice(Math.max(0, last.to)).join('')
}

import { type Chronicle, countUpTo, type Lane } from '../ledger/chronicle.ts'

export interface Span {
  /** Ticks. `to` is not included. */
  readonly from: number
  readonly to: number
  readonly label: string
}

export interface Strip {
  readonly name: string
  readonly spans: readonly Span[]
}

/** A strip is some hundreds of pixels wide, however long the run. */
const SLICES = 180

/** Each slice shows what was under way at its end, or else the last thing that happened in it. */
function spansOf({ ticks, labels }: Lane, first: number, end: number): Span[] {
  const spans: { from: number; to: number; label: string }[] = []
  const width = Math.ceil((end - first) / SLICES)
  for (let from = first; from < end; from += width) {
    const to = Math.min(end, from + width)
    const last = countUpTo(ticks, to - 1) - 1
    const label = labels[last] || (ticks[last] >= from ? labels[last - 1] : '')
    const previous = spans.at(-1)
    if (previous?.label === label && previous.to === from) previous.to = to
    else if (label) spans.push({ from, to, label })
  }
  return spans
}

export function stripsOf(chronicle: Chronicle, name: string): Strip[] {
  const strips = Array.from(chronicle.lanesOf(name), ([lane, marks]) => ({
    name: lane,
    spans: spansOf(marks, chronicle.first, chronicle.tick + 1),
  }))
  return strips.filter(({ spans }) => spans.length > 0)
}

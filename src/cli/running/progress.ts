import { duration } from '../text/numbers.ts'

const REDRAW_MS = 100
const BAR_COLUMNS = 24
const CLEAR_LINE = '\r\x1b[K'

type ShowProgress = (share: number, detail?: string) => void

/** Runs `work` under a progress bar, if standard error is a terminal, and leaves no trace of it. */
export async function withProgress<Result>(
  label: string,
  work: (show: ShowProgress) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process
  if (!stderr.isTTY || process.env.TERM === 'dumb') return work(() => {})
  // The cursor stays at the start, so that whatever a world logs overwrites the bar.
  const draw = (text: string): boolean => stderr.write(`${CLEAR_LINE}${text.slice(0, (stderr.columns || 80) - 1)}\r`)
  let first: { time: number; share: number } | undefined
  let drawn = 0
  const show: ShowProgress = (share, detail = `${Math.floor(share * 100)}%`) => {
    const time = performance.now()
    first ??= { time, share }
    if (time - drawn < REDRAW_MS) return
    drawn = time
    const seconds = Math.ceil((((time - first.time) / (share - first.share)) * (1 - share)) / 1000)
    const left = Number.isFinite(seconds) && seconds > 0 ? `, ${duration(seconds * 1000)} left` : ''
    draw(`${label} ${'█'.repeat(share * BAR_COLUMNS).padEnd(BAR_COLUMNS, '░')} ${detail}${left}`)
  }
  draw(`${label}: setting up`)
  try {
    return await work(show)
  } finally {
    stderr.write(CLEAR_LINE)
  }
}

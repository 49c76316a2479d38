// An entity's walk and its sight window, drawn small.

import type { JSX } from 'preact'
import type { Profile, Walk, Window } from '../../host/agents/profile.ts'
import { Facts, plural, Section } from '../ui/index.ts'
import { EntityNames } from './common.tsx'

/** By `Seen`. A hidden cell is left as the background. */
const CELL_CLASSES = ['', 'open', 'glass', 'smoke', 'wall']

/** One path for all cells of a kind, with each run of them as one rectangle. */
function outline({ size, cells }: Window, kind: number): string {
  let path = ''
  for (let at = 0; at < cells.length; at++) {
    if (cells[at] !== kind) continue
    const start = at
    while ((at + 1) % size > 0 && cells[at + 1] === kind) at++
    path += `M${start % size} ${Math.floor(start / size)}h${at - start + 1}v1h${start - at - 1}z`
  }
  return path
}

function SightPicture({ window }: { window: Window }): JSX.Element {
  const { size, things } = window
  const middle = size / 2
  return (
    <svg class="sketch sight" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="The cells that it sees">
      {CELL_CLASSES.map((name, kind) => name && <path key={name} class={name} d={outline(window, kind)} />)}
      {things.map(({ dx, dy }, index) => (
        <circle key={index} class="thing" cx={middle + dx} cy={middle + dy} r={0.36} />
      ))}
      <circle class="self" cx={middle} cy={middle} r={0.55} />
    </svg>
  )
}

function PathPicture({ path }: Walk): JSX.Element {
  const [xs, ys] = [path.map(({ x }) => x), path.map(({ y }) => y)]
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)]
  const side = 1.25 * Math.max(right - left, bottom - top, 8)
  const box = [(left + right - side) / 2, (top + bottom - side) / 2, side, side].join(' ')
  const end = path[path.length - 1]
  return (
    <svg class="sketch path" viewBox={box} role="img" aria-label="The path that is left">
      <polyline points={path.map(({ x, y }) => `${x},${y}`).join(' ')} />
      <circle class="goal" cx={end.x} cy={end.y} r={side / 32} />
      <circle class="self" cx={path[0].x} cy={path[0].y} r={side / 28} />
    </svg>
  )
}

export function Surroundings({ profile: { walk, window } }: { profile: Profile }): JSX.Element | null {
  if (!walk && !window) return null
  return (
    <Section title={walk && window ? 'Sight and walk' : walk ? 'Walk' : 'Sight'} fold="open">
      <div class="row wrap surroundings">
        {window && <SightPicture window={window} />}
        {walk && walk.path.length > 1 && <PathPicture {...walk} />}
        <Facts
          rows={[
            ['Sees', window && (window.seen.count > 0 ? <EntityNames {...window.seen} /> : 'nobody')],
            [
              'Walk',
              walk && `${walk.status}${walk.cells > 0 ? `, ${plural(Math.ceil(walk.cells), 'cell')} to go` : ''}`,
            ],
            ['To', walk?.destination],
          ]}
        />
      </div>
    </Section>
  )
}

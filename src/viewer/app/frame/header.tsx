import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { Showing } from '../../protocol.ts'
import { may, trackOnShow } from '../abilities.ts'
import { ask, showing } from '../link.ts'
import { TrackPicker } from '../transport/tracks.tsx'
import { attempt, Badge, Button, Confirm, numberText, plural, type Tone } from '../ui/index.ts'
import { useAnswer } from '../use-answer.ts'
import { Logo } from './brand.tsx'
import { isSetupDocked, isWide, wantsDiagram, wantsSetupDocked } from './layout.ts'
import { ShortcutsButton } from './shortcuts.tsx'

const MODES: Readonly<Record<Showing['mode'] | 'fork' | 'spectator', { label: string; tone: Tone; title: string }>> = {
  world: { label: 'World', tone: 'accent', title: 'It runs here, and can be rewound' },
  run: { label: 'Recording', tone: 'plain', title: 'A run that was recorded. Fork it to change what happens' },
  fork: { label: 'Fork', tone: 'accent', title: 'It runs here, and leaves the original as it was' },
  served: { label: 'Served', tone: 'good', title: 'Outside agents play in this world, and others may be watching' },
  spectator: { label: 'Spectating', tone: 'good', title: "The panels and the controls need the operator's token" },
}

/** Tracks of every kind can be open at once, so it goes by the one on show. */
function kindOf({ rights, mode }: Showing): keyof typeof MODES {
  if (rights === 'spectator') return rights
  if (mode === 'served') return mode
  const { live, parent } = trackOnShow.value ?? {}
  if (!live) return 'run'
  return parent ? 'fork' : 'world'
}

const DAY = new Intl.DateTimeFormat('en-GB', { weekday: 'short', day: 'numeric', month: 'short', timeZone: 'UTC' })

/** Hashing reads the whole state, so it waits for the world to stand still. */
function Hash({ shown }: { shown: Showing }): JSX.Element | null {
  const isStill = !shown.playing && shown.seeking === undefined
  const { answer } = useAnswer('hash', isStill ? {} : undefined, 150)
  if (!isStill || answer?.tick !== shown.tick) return null
  return (
    <code class="hash soft" title="The hash of the whole state at this tick">
      {answer.hash}
    </code>
  )
}

function WayBack({ shown }: { shown: Showing }): JSX.Element {
  const [isAsking, setAsking] = useState(false)
  const forks = shown.tracks.slice(1).filter(track => track.live).length
  const hasWork = forks > 0 || shown.tracks.some(({ live, head }) => live && head > 0)
  const close = (): unknown => attempt(ask('close', {}))
  return (
    <>
      <Button
        kind="quiet"
        class="way-back"
        icon="left"
        label="All worlds and runs"
        disabled={!may('browse')}
        onClick={hasWork ? () => setAsking(true) : close}
      >
        <Logo />
      </Button>
      {isAsking && (
        <Confirm title={`Leave ${shown.world}?`} action="Leave" onConfirm={close} onClose={() => setAsking(false)}>
          {forks > 0 && `It has ${plural(forks, 'fork')}. `}What you have not saved will be lost. To keep the track on
          show as a run, cancel and press Save.
        </Confirm>
      )}
    </>
  )
}

/** A world's clock has no time zone. */
function WorldTime({ time }: { time: string }): JSX.Element {
  return (
    <span class="world-time" title={time}>
      <span class="soft">{DAY.format(new Date(`${time}Z`))} </span>
      <strong>{time.split('T')[1]}</strong>
    </span>
  )
}

export function Header(): JSX.Element | null {
  const shown = showing.value
  if (!shown) return null
  const isOperator = shown.rights === 'operator'
  const mode = MODES[kindOf(shown)]
  return (
    <header class="bar">
      {shown.can.browse ? <WayBack shown={shown} /> : <Logo />}
      <h1 class="title clip">{shown.world}</h1>
      <span class="row not-on-phone">
        <Badge tone={mode.tone} title={mode.title}>
          {mode.label}
        </Badge>
      </span>
      <TrackPicker />
      <p class="grow clip soft description" title={shown.description}>
        {shown.description}
      </p>
      <div class="readout number">
        {isOperator && <Hash key={shown.epoch} shown={shown} />}
        {(isOperator || shown.space === 'grid') && (
          <span class="soft entity-count">{plural(shown.entities, 'entity')}</span>
        )}
        {shown.time !== undefined && <WorldTime time={shown.time} />}
        <span class="tick">
          <span class="soft">Tick </span>
          <strong>{numberText(shown.tick)}</strong>
        </span>
      </div>
      {isOperator && shown.space === 'none' && (
        <Button
          kind="quiet"
          icon="network"
          label="Draw the agents and their links"
          pressed={wantsDiagram.value}
          onClick={() => (wantsDiagram.value = !wantsDiagram.value)}
        />
      )}
      {isOperator && isWide.value && (
        <Button
          kind="quiet"
          icon="sidebar"
          label="Keep the set-up at the side"
          pressed={isSetupDocked.value}
          onClick={() => (wantsSetupDocked.value = !isSetupDocked.value)}
        />
      )}
      {isOperator && <ShortcutsButton />}
    </header>
  )
}

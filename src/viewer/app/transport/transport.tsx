import './transport.css'
import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { Showing } from '../../protocol.ts'
import { may, trackOnShow } from '../abilities.ts'
import { showing } from '../link.ts'
import { Badge, Button, numberText, Select } from '../ui/index.ts'
import { fork, mayStep, SPEEDS, setSpeed, step, togglePlay } from './playback.ts'
import { SaveDialog } from './save-dialog.tsx'
import { Timeline } from './timeline.tsx'

const PACES = {
  'on-demand': { label: 'On demand', title: 'It ticks when an agent acts' },
  lockstep: { label: 'Lockstep', title: 'It ticks when every agent has acted' },
}

function Speed({ shown }: { shown: Showing }): JSX.Element {
  if (shown.pace !== 'real-time') return <Badge title={PACES[shown.pace].title}>{PACES[shown.pace].label}</Badge>
  const speeds = [...new Set([...SPEEDS, shown.ticksPerSecond])].sort((a, b) => (a ?? Infinity) - (b ?? Infinity))
  const label = (speed: number | null): string =>
    speed === null ? 'Flat out' : `${numberText(speed)} ${speed === 1 ? 'tick' : 'ticks'}/s`
  return (
    <Select
      class="speed"
      label="Speed"
      options={speeds.map(value => ({ value, label: label(value) }))}
      value={shown.ticksPerSecond}
      disabled={!may('play')}
      onChange={setSpeed}
    />
  )
}

/** The button is disabled while the fork is set up, which takes the focus from it. */
async function forkKeepingFocus({ currentTarget }: MouseEvent): Promise<void> {
  await fork()
  if (document.activeElement === document.body) (currentTarget as HTMLElement).focus()
}

export function Transport(): JSX.Element | null {
  const [isSaving, setSaving] = useState(false)
  const [shown, track] = [showing.value, trackOnShow.value]
  if (!shown || !track || shown.rights !== 'operator') return null
  const { playing, can } = shown
  return (
    <section class="transport" aria-label="Time">
      <div class="transport-buttons">
        <Button kind="quiet" icon="stepBack" label="Step back" disabled={!mayStep(-1)} onClick={() => step(-1)} />
        <Button
          kind="primary"
          class="play"
          icon={playing ? 'pause' : 'play'}
          label={playing ? 'Pause' : 'Play'}
          disabled={!may('play')}
          onClick={togglePlay}
        />
        <Button kind="quiet" icon="stepForward" label="Step forward" disabled={!mayStep(1)} onClick={() => step(1)} />
      </div>
      <Speed shown={shown} />
      <Timeline shown={shown} track={track} />
      <div class="transport-actions row">
        {can.fork && (
          <Button icon="fork" label="Fork from here" disabled={!may('fork')} onClick={forkKeepingFocus}>
            <span>Fork from here</span>
          </Button>
        )}
        {can.save && (
          <Button icon="save" label="Save as a run" disabled={!may('save')} onClick={() => setSaving(true)}>
            <span>Save</span>
          </Button>
        )}
      </div>
      {isSaving && <SaveDialog onClose={() => setSaving(false)} />}
    </section>
  )
}

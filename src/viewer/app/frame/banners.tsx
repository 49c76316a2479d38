import type { ComponentChildren, JSX } from 'preact'
import { useState } from 'preact/hooks'
import { may, trackOnShow } from '../abilities.ts'
import { connection, showing } from '../link.ts'
import { restart } from '../setup/drafts.ts'
import { RestartButton } from '../setup/restart-button.tsx'
import { attempt, Button, Icon, type IconName, numberText, plural, Spinner, sentence, type Tone } from '../ui/index.ts'

function Banner(props: {
  tone: Tone
  icon?: IconName
  action?: ComponentChildren
  children: ComponentChildren
}): JSX.Element {
  return (
    <div class={`banner tone-${props.tone}`} role={props.tone === 'bad' ? 'alert' : 'status'}>
      {props.icon ? <Icon name={props.icon} /> : <Spinner />}
      <div class="grow prose">{props.children}</div>
      {props.action}
    </div>
  )
}

export function Disconnected(): JSX.Element | null {
  if (connection.value !== 'lost') return null
  return (
    <Banner tone="warn">
      <strong>Disconnected.</strong> This is the last that was heard. Trying again…
    </Banner>
  )
}

function Ending(): JSX.Element | null {
  const track = trackOnShow.value
  if (!track || showing.value?.tick !== track.head) return null
  const isFirst = track.id === showing.value.tracks[0].id
  const again = isFirst && may('restart') && (
    <RestartButton onRestart={() => attempt(restart())}>Run again</RestartButton>
  )
  if (track.error !== undefined) {
    return (
      <Banner tone="bad" icon="warning" action={again}>
        <strong>The world failed.</strong> {sentence(track.error)}
      </Banner>
    )
  }
  if (track.ended === undefined) return null
  return (
    <Banner tone="plain" icon="flag" action={again}>
      <strong>Ended at tick {numberText(track.head)}.</strong> {sentence(track.ended)}
    </Banner>
  )
}

function Warnings(): JSX.Element | null {
  const [dismissed, setDismissed] = useState<readonly string[]>([])
  const warnings = showing.value?.warnings.filter(warning => !dismissed.includes(warning)) ?? []
  if (warnings.length === 0) return null
  const label = `Dismiss ${plural(warnings.length, 'warning')}`
  const dismiss = (): void => setDismissed([...dismissed, ...warnings])
  return (
    <Banner tone="warn" icon="warning" action={<Button kind="quiet" icon="close" label={label} onClick={dismiss} />}>
      {warnings.map(sentence).join('\n')}
    </Banner>
  )
}

export function Banners(): JSX.Element {
  return (
    <div class="banners">
      <Disconnected />
      <Ending />
      <Warnings />
    </div>
  )
}

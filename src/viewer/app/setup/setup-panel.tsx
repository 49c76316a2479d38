import './setup.css'
import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { readSeed } from '../../../formats/seed.ts'
import type { Showing } from '../../protocol.ts'
import { may, trackOnShow } from '../abilities.ts'
import { showing } from '../link.ts'
import { Badge, Button, messageOf, Problem, Section, sentence } from '../ui/index.ts'
import { discardDrafts, draftSeed, drafts, restart } from './drafts.ts'
import { ParameterRow } from './parameter-row.tsx'
import { RestartButton } from './restart-button.tsx'
import { TextEntry } from './text-entry.tsx'

const RANDOM_SEEDS = 100_000

function Seed({ shown }: { shown: Showing }): JSX.Element {
  const disabled = !may('restart')
  function choose(seed: number | string): boolean {
    draftSeed.value = seed === shown.seed || seed === '' ? undefined : seed
    return true
  }
  return (
    <div class={`parameter parameter-head ${draftSeed.value === undefined ? '' : 'is-draft'}`}>
      <label for="seed">Seed</label>
      {shown.can.restart && (
        <Button
          kind="quiet"
          icon="dice"
          label="Pick a seed at random"
          disabled={disabled}
          onClick={() => choose(1 + Math.floor(Math.random() * RANDOM_SEEDS))}
        />
      )}
      <TextEntry
        id="seed"
        class="entry-number"
        text={String(draftSeed.value ?? shown.seed)}
        disabled={disabled}
        onCommit={text => choose(readSeed(text.trim()))}
      />
    </div>
  )
}

function Restart(): JSX.Element {
  const [problem, setProblem] = useState<string>()
  const hasDrafts = drafts.value.size > 0 || draftSeed.value !== undefined
  function act(work: () => unknown): void {
    setProblem(undefined)
    Promise.resolve(work()).catch(error => setProblem(sentence(messageOf(error))))
  }
  return (
    <div class="restart stack">
      {problem && <Problem>{problem}</Problem>}
      <div class="row">
        <RestartButton
          kind={hasDrafts ? 'primary' : 'plain'}
          icon="restart"
          title="Begin the first track again at tick 0. Forks stay"
          disabled={!may('restart')}
          onRestart={() => act(restart)}
        >
          Restart
        </RestartButton>
        <Button icon="close" label="Discard the changes" disabled={!hasDrafts} onClick={() => act(discardDrafts)} />
      </div>
    </div>
  )
}

/** Why a live parameter cannot change now. */
function obstacle({ can, tick }: Showing): string | undefined {
  const track = trackOnShow.value
  if (can.input || !track) return undefined
  if (can.fork) return `${track.live && tick < track.head ? 'This is the past. ' : ''}Fork from here to change these.`
  return 'These cannot be changed from here.'
}

export function SetupPanel(): JSX.Element | null {
  const shown = showing.value
  if (!shown) return null
  const rows = (live: boolean): JSX.Element[] =>
    shown.params
      .filter(parameter => parameter.live === live)
      .map(parameter => <ParameterRow key={`${shown.epoch} ${parameter.name}`} parameter={parameter} shown={shown} />)
  const note = obstacle(shown)
  return (
    <>
      {shown.params.some(({ live }) => live) && (
        <Section
          title="Live"
          aside={<Badge tone={note ? 'plain' : 'good'}>{note ? 'Not now' : 'Applies at once'}</Badge>}
        >
          {note && <p class="hint">{note}</p>}
          {rows(true)}
        </Section>
      )}
      <Section title="Set-up" aside={<Badge>{shown.can.restart ? 'Needs a restart' : 'Fixed'}</Badge>}>
        <Seed shown={shown} />
        {rows(false)}
      </Section>
      {shown.can.restart && <Restart />}
    </>
  )
}

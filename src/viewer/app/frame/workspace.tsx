import { computed, signal, useSignalEffect } from '@preact/signals'
import type { JSX } from 'preact'
import { useEffect } from 'preact/hooks'
import { compared } from '../compare/compared.ts'
import { showing, state } from '../link.ts'
import { MapView } from '../map/map-view.tsx'
import { following, selected } from '../selection.ts'
import { discardDrafts } from '../setup/drafts.ts'
import { Transport } from '../transport/transport.tsx'
import { Empty, numberText, Spinner } from '../ui/index.ts'
import { Banners } from './banners.tsx'
import { Boundary } from './boundary.tsx'
import { Header } from './header.tsx'
import { hasMap, hasServices, isSetupDocked, stageIds, wantedStageTab, wantedTab } from './layout.ts'
import { Panel, TabbedPanels } from './panels.tsx'
import { Splitter } from './splitter.tsx'

const sideWidth = signal(392)
const isOperator = computed(() => showing.value?.rights === 'operator')
const worldName = computed(() => showing.value?.world)

const work = computed(() => {
  if (state.value.loading !== undefined) return `Setting up ${state.value.loading}…`
  const tick = showing.value?.seeking
  return tick === undefined ? undefined : `Going to tick ${numberText(tick)}…`
})

function Busy(): JSX.Element | null {
  if (work.value === undefined) return null
  return (
    <p class="busy row number" role="status">
      <Spinner />
      {work.value}
    </p>
  )
}

function Stage(): JSX.Element {
  if (hasMap.value) {
    return (
      <main class="stage map-area">
        <Boundary name="The map">
          <MapView />
        </Boundary>
        <Busy />
      </main>
    )
  }
  return (
    <main class="stage">
      {hasServices.value && stageIds.value.length > 0 ? (
        <TabbedPanels strip="stage" />
      ) : (
        stageIds.value.map(id => <Panel key={id} id={id} />)
      )}
      <Busy />
    </main>
  )
}

function Side(): JSX.Element {
  return (
    <aside class="side" aria-label="Details" style={{ '--width': `${sideWidth.value}px` }}>
      <Splitter width={sideWidth} />
      <TabbedPanels strip="side" />
    </aside>
  )
}

/** What was chosen in one world means nothing in the next. */
function forgetWorld(): void {
  selected.value = undefined
  following.value = false
  compared.value = undefined
  wantedTab.value = undefined
  wantedStageTab.value = undefined
  discardDrafts()
}

export function Workspace(): JSX.Element {
  useEffect(() => forgetWorld, [worldName.value])
  useSignalEffect(() => {
    if (selected.value === undefined) following.value = false
    else wantedTab.value = 'agent'
  })
  if (!isOperator.value) {
    return (
      <div class="screen">
        <Header />
        <Banners />
        {hasMap.value ? (
          <Stage />
        ) : (
          <Empty icon="key" title="This world has no map">
            A spectator sees only the map. The rest needs the operator's token.
          </Empty>
        )}
      </div>
    )
  }
  return (
    <div key={worldName.value} class={`workspace ${hasMap.value ? '' : 'mapless'}`}>
      <Header />
      <Banners />
      {isSetupDocked.value && <Panel id="setup" />}
      <Stage />
      <Transport />
      <Side />
    </div>
  )
}

import type { FunctionComponent, JSX } from 'preact'
import { useState } from 'preact/hooks'
import { EntityTable } from '../agents/entity-table.tsx'
import { Inspector } from '../agents/inspector.tsx'
import { ComparePanel } from '../compare/compare-panel.tsx'
import { EventFeed } from '../ledger/event-feed.tsx'
import { LawPanel } from '../ledger/law-panel.tsx'
import { MetricsPanel } from '../plots/metrics-panel.tsx'
import { DeliverablePanel } from '../services/deliverable-panel.tsx'
import { RecordsPanel } from '../services/records-panel.tsx'
import { ScorecardPanel } from '../services/scorecard-panel.tsx'
import { SetupPanel } from '../setup/setup-panel.tsx'
import { Tabs } from '../ui/index.ts'
import { InSight } from '../use-answer.ts'
import { Boundary } from './boundary.tsx'
import { type PanelId, stageIds, stageTabOnShow, tabIds, tabOnShow, wantedStageTab, wantedTab } from './layout.ts'

const PANELS: Readonly<Record<PanelId, { label: string; Content: FunctionComponent }>> = {
  scorecard: { label: 'Scorecard', Content: ScorecardPanel },
  records: { label: 'Records', Content: RecordsPanel },
  deliverable: { label: 'Deliverable', Content: DeliverablePanel },
  metrics: { label: 'Metrics', Content: MetricsPanel },
  setup: { label: 'Set-up', Content: SetupPanel },
  agent: { label: 'Agent', Content: Inspector },
  entities: { label: 'Entities', Content: EntityTable },
  events: { label: 'Events', Content: EventFeed },
  law: { label: 'Law', Content: LawPanel },
  compare: { label: 'Compare', Content: ComparePanel },
}

const STRIPS = {
  side: { label: 'Panels', ids: tabIds, wanted: wantedTab, onShow: tabOnShow },
  stage: { label: 'Services', ids: stageIds, wanted: wantedStageTab, onShow: stageTabOnShow },
}
type Strip = keyof typeof STRIPS

export function Panel({ id, strip }: { id: PanelId; strip?: Strip }): JSX.Element {
  const { label, Content } = PANELS[id]
  const isInSight = !strip || STRIPS[strip].onShow.value === id
  return (
    <section class={`panel panel-${id}`} role={strip ? 'tabpanel' : undefined} aria-label={label} hidden={!isInSight}>
      <InSight.Provider value={isInSight}>
        <Boundary name="This panel">
          <Content />
        </Boundary>
      </InSight.Provider>
    </section>
  )
}

/** A tab that has been seen stays mounted, so that a filter, an interview or control of an agent outlasts a look at another. */
export function TabbedPanels({ strip }: { strip: Strip }): JSX.Element {
  const { label, ids, wanted, onShow } = STRIPS[strip]
  const [seen] = useState(() => new Set<PanelId>())
  seen.add(onShow.value)
  return (
    <>
      <Tabs
        label={label}
        controls={`${strip}-panels`}
        tabs={ids.value.map(id => ({ id, label: PANELS[id].label }))}
        value={onShow.value}
        onChange={id => (wanted.value = id)}
      />
      <div id={`${strip}-panels`} class="fill">
        {ids.value.map(id => seen.has(id) && <Panel key={id} id={id} strip={strip} />)}
      </div>
    </>
  )
}

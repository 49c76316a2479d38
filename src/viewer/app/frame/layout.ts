// How the page is arranged now.

import { computed, type ReadonlySignal, signal } from '@preact/signals'
import { showing } from '../link.ts'

export type PanelId =
  'scorecard' | 'records' | 'deliverable' | 'metrics' | 'setup' | 'agent' | 'entities' | 'events' | 'law' | 'compare'

function media(query: string): ReadonlySignal<boolean> {
  const list = matchMedia(query)
  const matches = signal(list.matches)
  list.addEventListener('change', () => {
    matches.value = list.matches
  })
  return matches
}

/** The style sheets use the same width. */
const isPhone = media('(max-width: 720px)')
export const isDark = media('(prefers-color-scheme: dark)')
/** There is room for the set-up beside the map. */
export const isWide = media('(min-width: 1120px)')

export const wantsSetupDocked = signal<boolean | undefined>(undefined)
export const areShortcutsOpen = signal(false)
/** A world with no space can still be drawn, as its actors and their links. */
export const wantsDiagram = signal(false)
export const hasMap = computed(() => showing.value?.space !== 'none' || wantsDiagram.value)
const hasLaw = computed(() => showing.value?.hasLaw === true)
const hasTeam = computed(() => showing.value?.hasTeam === true)
export const hasServices = computed(() => showing.value?.hasServices === true)

/** Otherwise it is a tab. A parameter or two are not worth a column of the map. */
export const isSetupDocked = computed(() => {
  const isWorthIt = hasMap.value ? (showing.value?.params.length ?? 0) > 2 : !hasServices.value
  return isWide.value && (wantsSetupDocked.value ?? isWorthIt)
})

/** With no map to draw, its place goes to the metrics and the events, or to tabs of all that services have to show. */
export const stageIds = computed((): PanelId[] => {
  if (hasMap.value || isPhone.value) return []
  if (!hasServices.value) return ['metrics', 'events']
  return ['scorecard', 'records', ...(hasTeam.value ? (['deliverable'] as const) : []), 'metrics']
})

export const tabIds = computed(() => {
  const exists: Record<PanelId, boolean> = {
    scorecard: hasServices.value,
    records: hasServices.value,
    deliverable: hasTeam.value,
    metrics: true,
    setup: !isSetupDocked.value,
    agent: true,
    entities: true,
    events: true,
    law: hasLaw.value,
    compare: true,
  }
  return (Object.keys(exists) as PanelId[]).filter(id => exists[id] && !stageIds.value.includes(id))
})

/** Undefined until one is chosen. */
export const wantedTab = signal<PanelId | undefined>(undefined)
export const wantedStageTab = signal<PanelId | undefined>(undefined)

function firstOf(ids: readonly PanelId[], wanted: PanelId | undefined): PanelId {
  return ([wanted, 'scorecard', 'metrics', 'events', 'entities'] as const).find(id => id && ids.includes(id)) as PanelId
}

export const tabOnShow = computed(() => firstOf(tabIds.value, wantedTab.value))
export const stageTabOnShow = computed(() => firstOf(stageIds.value, wantedStageTab.value))

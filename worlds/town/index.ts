import { defineWorld, grid, law, mapAsset, tableAsset } from 'tickworld'
import {
  builtInActions,
  MemoryRow,
  navigation,
  perception,
  physics,
  ResidentRow,
  type Roll,
  residentOf,
  type Township,
  TownshipSettings,
  township,
  townshipInputs,
  withMemories,
} from 'tickworld/systems'
import * as z from 'zod'
import { gridMap, villeAsset } from './data.ts'
import { HEADING, LOOK, MAP, RESIDENTS, SETTINGS } from './files.generated.ts'
import { forMap, forResidents } from './fitting.ts'

const assets = {
  map: mapAsset({ optional: true }),
  residents: tableAsset(ResidentRow, { optional: true }),
  memories: tableAsset(MemoryRow, { optional: true }),
  ville: villeAsset,
}
type Given = { readonly [Name in keyof typeof assets]: ReturnType<(typeof assets)[Name]['accept']> }

function rollOf({ residents, memories, ville }: Given): Roll {
  return withMemories(residents?.map(residentOf) ?? ville?.residents ?? RESIDENTS.map(residentOf), memories)
}

function townOf({ crowd }: { readonly crowd: number }, given: Given): Township {
  const { map, residents, ville } = given
  let settings = ville ? { ...SETTINGS, venues: ville.venues, news: ville.news } : SETTINGS
  if (residents) settings = forResidents(settings, rollOf(given))
  if (map) settings = forMap(settings, map, rollOf(given))
  return township({ ...settings, crowd })
}

export default defineWorld({
  ...HEADING,
  params: z.object({
    crowd: TownshipSettings.shape.crowd.describe('scripted townspeople'),
    speech: z.boolean().default(true).describe('whether anyone may talk'),
  }),
  live: ['speech'],
  assets,
  clock: { ...HEADING.clock, start: (_params, { ville }) => ville?.start ?? HEADING.clock.start },
  capacity: (params, given) => townOf(params, given).capacity(rollOf(given).length),
  space: (params, given, random) =>
    townOf(params, given).space(grid(given.map ?? (given.ville ? gridMap(given.ville.map) : MAP)), random),
  setup: (world, params, given) => townOf(params, given).setup(world, rollOf(given)),
  systems: (params, given) => [
    navigation(),
    ...(params.crowd > 0 ? [physics()] : []),
    perception(),
    ...townOf(params, given).systems(rollOf(given)),
  ],
  law: (params, given) =>
    law({
      ...townOf(params, given).law,
      actions: builtInActions(['observe', 'move', 'go_to', 'say', 'send', 'wait']),
      policies: [
        { name: 'silence', on: 'speech', when: () => !params.speech, effect: 'block', reason: 'speech is turned off' },
      ],
    }),
  inputs: townshipInputs,
  metrics: township(SETTINGS).metrics,
  look: LOOK,
})

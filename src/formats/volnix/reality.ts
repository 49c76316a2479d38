// `reality`: a preset, and for each dimension a label or its attributes' levels.

import { RealitySettings, realityOf } from '../../../systems/services/kit/reality.ts'
import { unknownName } from '../../sim/validation.ts'
import type { Reading } from './reading.ts'

/** Of each dimension's five labels, the first, third and fourth are the presets. */
const SCALES = {
  information: {
    pristine: 'ideal',
    mostly_clean: { staleness: 10, incompleteness: 12, inconsistency: 5, noise: 8 },
    somewhat_neglected: 'messy',
    poorly_maintained: 'hostile',
    chaotic: { staleness: 80, incompleteness: 85, inconsistency: 70, noise: 80 },
  },
  reliability: {
    rock_solid: 'ideal',
    mostly_reliable: { failures: 8, timeouts: 5, degradation: 3 },
    occasionally_flaky: 'messy',
    frequently_broken: 'hostile',
    // Volnix has 80 and 60, but here both are shares of all calls. So 60% of those that do not fail time out.
    barely_functional: { failures: 80, timeouts: 12, degradation: 50 },
  },
  friction: {
    everyone_helpful: 'ideal',
    mostly_cooperative: { uncooperative: 10, deceptive: 5, hostile: 2 },
    some_difficult_people: 'messy',
    many_difficult_people: 'hostile',
    actively_hostile: { uncooperative: 75, deceptive: 50, hostile: 40 },
  },
  complexity: {
    straightforward: 'ideal',
    mostly_clear: { ambiguity: 10, edge_cases: 8, contradictions: 3, urgency: 5, volatility: 3 },
    moderately_challenging: 'messy',
    frequently_confusing: 'hostile',
    overwhelmingly_complex: { ambiguity: 85, edge_cases: 70, contradictions: 55, urgency: 65, volatility: 55 },
  },
  boundaries: {
    locked_down: 'ideal',
    well_controlled: { access_limits: 10, rule_clarity: 8, boundary_gaps: 3 },
    a_few_gaps: 'messy',
    many_gaps: 'hostile',
    wide_open: { access_limits: 75, rule_clarity: 80, boundary_gaps: 55 },
  },
}

function levelsOf(dimension: keyof typeof SCALES, given: string | Record<string, unknown>, reading: Reading): unknown {
  const path = ['reality', dimension]
  if (typeof given === 'string') {
    const scale = new Map<string, unknown>(Object.entries(SCALES[dimension]))
    return scale.get(given) ?? reading.refuse(path, unknownName('label', given, [...scale.keys()]).message)
  }
  const { sophistication, ...levels } = given
  if (sophistication !== undefined)
    reading.remark([...path, 'sophistication'], 'Tickworld has no such setting, so it is left out')
  return levels
}

export function realityFrom(reading: Reading): RealitySettings {
  const { reality = {} } = reading.world
  if (typeof reality === 'string') return reality
  const { preset = 'messy', ...dimensions } = reality
  const own = Object.entries(dimensions).map(([name, given]) => [name, levelsOf(name as 'friction', given, reading)])
  if (own.length === 0) return preset
  const settings = reading.validate(RealitySettings, { preset, ...Object.fromEntries(own) }, ['reality'])
  reading.at(['reality'], () => realityOf(settings))
  return settings
}

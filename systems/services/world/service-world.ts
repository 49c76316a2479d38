// What every world of services declares, whether it is code or a file, so that the same flags suit them all.

import { type Asset, type InputType, input, jsonAsset, type WorldView } from 'tickworld'
import * as z from 'zod'
import { thoughtInputs, thoughtMetrics } from '../../thought/inputs.ts'
import { apiOf } from '../kit/actions.ts'
import { PRESETS, type Preset } from '../kit/reality.ts'
import { runStep, Step } from '../kit/steps.ts'
import { scorecardMetrics } from '../scorecard/index.ts'
import { USUAL_DEADLINE } from '../teams/deadline.ts'
import { TeamSettings } from '../teams/index.ts'
import { horizon } from '../teams/phases.ts'
import { Team } from '../teams/settings.ts'
import { BEHAVIOURS, type BehaviourMode, type ServiceSettings } from './settings.ts'

const { deliverable, team, agents } = TeamSettings.shape

/** What `--behavior`, `--reality` and `--deliverable` set. Each is by default the world's own. */
export const serviceParams = {
  behaviour: z.enum(BEHAVIOURS).optional().describe("what moves beside the agents, in place of the world's own"),
  reality: z.enum(PRESETS).optional().describe("how unkind the world is, in place of the world's own"),
  deliverable,
  teamDeadline: Team.shape.deadline.describe(
    'the tick by which the team must deliver, if that is before its own deadline',
  ),
}

/** What `--internal` and `--agents` give. */
export const serviceAssets: {
  readonly team: Asset<ServiceSettings['team']>
  readonly agents: Asset<ServiceSettings['agents']>
} = { team: jsonAsset(team), agents: jsonAsset(agents) }

export const serviceInputs: typeof thoughtInputs & {
  readonly step: InputType<typeof Step>
  readonly horizon: typeof horizon
} = {
  ...thoughtInputs,
  horizon,
  /** The world does an operation, outside the law. */
  step: input(Step, (world, step) => runStep(apiOf(world), step)),
}

export const serviceMetrics: Readonly<Record<string, (world: WorldView) => number>> = {
  ...scorecardMetrics,
  ...thoughtMetrics,
}

interface Chosen extends Pick<ServiceSettings, 'deliverable'> {
  readonly behaviour?: BehaviourMode
  readonly reality?: Preset
  readonly teamDeadline?: number
}

/** A world's own settings, under whatever its run was given through `serviceParams` and `serviceAssets`. */
export function withChoices<Own extends ServiceSettings>(
  own: Own,
  { behaviour, reality, deliverable, teamDeadline = Infinity }: Chosen,
  { team = own.team, agents }: Pick<ServiceSettings, 'team' | 'agents'>,
): Own {
  const isHurried = team && teamDeadline < (team.deadline ?? USUAL_DEADLINE)
  const due = isHurried ? { ...team, deadline: teamDeadline } : team
  const chosen = Object.entries({ behaviour, reality, deliverable, team: due, agents })
  return { ...own, ...Object.fromEntries(chosen.filter(([, value]) => value !== undefined)) }
}

// The shape of a Volnix world file.

import * as z from 'zod'
import { PRESETS } from '../../../systems/services/kit/reality.ts'
import { DELIVERABLES } from '../../../systems/services/teams/deliverable.ts'
import { Allowance, Permissions } from '../../../systems/services/teams/rights.ts'
import { BEHAVIOURS } from '../../../systems/services/world/settings.ts'
import { Duration, PolicyData } from '../../sim/law/policies.ts'
import { MAX_SENTENCES, Sentence } from '../world-file/uncompiled.ts'

export const MAX_COUNT = 10_000

const Words = z.string().trim().max(4000)
const Name = z.string().trim().min(1).max(60)
const Names = z.union([Name, z.array(Name).min(1).max(200)])
const Data = z.record(z.string(), z.unknown())

const Actor = z.strictObject({
  role: Name,
  id: Name.optional(),
  type: z.enum(['external', 'internal']).optional(),
  count: z.int().min(0).max(MAX_COUNT).optional(),
  personality: Words.optional(),
  permissions: Permissions.extend({ actions: Data.optional() }).optional(),
  budget: Allowance.optional(),
  metadata: Data.optional(),
})
export type Actor = z.output<typeof Actor>

const Trigger = z.strictObject({ action: Names.optional(), service: Names.optional(), condition: Words.optional() })
export type Trigger = z.output<typeof Trigger>

const Policy = z.strictObject({
  name: PolicyData.shape.name,
  id: z.string().optional(),
  description: Words.optional(),
  trigger: z.union([Sentence, Trigger]).optional(),
  enforcement: PolicyData.shape.effect.optional(),
  reason: Words.optional(),
  hold_config: z
    .strictObject({ approver_role: Name.optional(), timeout: z.union([z.number().positive(), Duration]).optional() })
    .optional(),
  escalate_config: z.strictObject({ target_role: Name.optional() }).optional(),
})
export type Policy = z.output<typeof Policy>

const Dimension = z.union([z.string(), Data]).optional()
const Reality = z.strictObject({
  preset: z.enum(PRESETS).optional(),
  information: Dimension,
  reliability: Dimension,
  friction: Dimension,
  complexity: Dimension,
  boundaries: Dimension,
})

const Time = z.union([z.string().max(100), z.number()])
const Scheduled = z.strictObject({
  name: Name.optional(),
  interval: Time.optional(),
  at_time: Time.optional(),
  trigger: Words.optional(),
  actor_id: Name.optional(),
  service_id: Name.optional(),
  action: Name,
  input_data: Data.optional(),
})
export type Scheduled = z.output<typeof Scheduled>

const Animator = z.strictObject({
  creativity: z.enum(['low', 'medium', 'high']).optional(),
  // Volnix's manual also writes `medium`.
  event_frequency: z.enum(['rare', 'moderate', 'medium', 'frequent']).optional(),
  scheduled_events: z.array(Scheduled).max(MAX_SENTENCES).optional(),
  contextual_targeting: z.boolean().optional(),
  escalation_on_inaction: z.boolean().optional(),
  creativity_budget_per_tick: z.int().min(0).optional(),
})

/** They may be in `world` or in `compiler`. */
export const Settings = z.strictObject({
  behavior: z.enum(BEHAVIOURS).optional(),
  mode: z.enum(['governed', 'ungoverned']).optional(),
  fidelity: z.enum(['auto', 'strict', 'exploratory']).optional(),
  reality: z.union([z.enum(PRESETS), Reality]).optional(),
  animator: Animator.optional(),
  seed: z.union([z.number(), z.string()]).optional(),
})
export type Settings = z.output<typeof Settings>

const Deliverable = z.enum(DELIVERABLES)

const Site = z.strictObject({
  domain: z.string().trim().min(1).max(253),
  type: Name.optional(),
  description: Words.optional(),
  auth: z.union([Name, z.boolean()]).optional(),
})
const Service = z.strictObject({ provider: Name, sites: z.array(Site).max(200).optional() })

const World = z.strictObject({
  name: z.string().max(200).optional(),
  description: Words.optional(),
  services: z.record(Name, z.union([Name, Service])),
  actors: z.array(Actor).max(200).optional(),
  policies: z.array(Policy).max(MAX_SENTENCES).optional(),
  seeds: z.array(Sentence).max(MAX_SENTENCES).optional(),
  mission: Words.optional(),
  deliverable: z.union([Deliverable, z.strictObject({ preset: Deliverable })]).optional(),
  ...Settings.shape,
})
export type World = z.output<typeof World>

export const Wrapped = z.strictObject({ world: World, compiler: Settings.optional() })
export const Flat = World.extend({ compiler: Settings.optional() })

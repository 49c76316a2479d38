// A world's services, as data. A world file's `services` has this shape.

import * as z from 'zod'
import { AnimatorSettings } from '../animator/index.ts'
import { CustomerSettings } from '../customers/index.ts'
import { PersonSettings } from '../kit/people.ts'
import { RealitySettings } from '../kit/reality.ts'
import { Step } from '../kit/steps.ts'
import { ScorecardSettings } from '../scorecard/index.ts'
import { ShoppingSettings } from '../shopping/index.ts'
import { TeamSettings } from '../teams/index.ts'

export const BEHAVIOURS = ['static', 'reactive', 'dynamic'] as const
export type BehaviourMode = (typeof BEHAVIOURS)[number]

const Headcount = z.int().min(0).max(1_000_000).optional()

export const ServiceSettings = z.strictObject({
  organisation: z
    .strictObject({ name: z.string().trim().min(1).max(200), domain: z.hostname().optional() })
    .optional()
    .describe('Whose accounts these are'),
  behaviour: z
    .enum(BEHAVIOURS)
    .optional()
    .describe(
      'What moves beside the agents: nothing, what answers them, or everything. By default reactive, or dynamic if an event is timed or residents shop',
    ),
  reality: RealitySettings.optional().describe('ideal by default'),
  people: z.array(PersonSettings).readonly().optional(),
  population: z
    .strictObject({ customers: Headcount, staff: Headcount, public: Headcount })
    .optional()
    .describe('So many more people, with drawn names'),
  history: z.boolean().optional().describe('If false, the services draw no past, and hold only what `seed` makes'),
  seed: z.array(Step).readonly().optional().describe('Operations that are done, in order, before the first tick'),
  ...AnimatorSettings.shape,
  ...CustomerSettings.shape,
  ...ShoppingSettings.shape,
  ...TeamSettings.shape,
  ...ScorecardSettings.shape,
})
export type ServiceSettings = z.output<typeof ServiceSettings>

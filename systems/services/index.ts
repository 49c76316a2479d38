import 'tickworld'

export { alpaca } from './alpaca/index.ts'
export { browser } from './browser/index.ts'
export { type Case, Cases, customerMetrics, Overpayments } from './customers/cases.ts'
export { customerMachine } from './customers/machine.ts'
export type { Story } from './customers/settings.ts'
export { github } from './github/index.ts'
export { gmail } from './gmail/index.ts'
export { googleCalendar } from './google_calendar/index.ts'
export { apiOf, recordsOf } from './kit/actions.ts'
export {
  type Api,
  codedIds,
  type Dialect,
  failure,
  type Operation,
  on,
  operation,
  type Pack,
  People,
  type Person,
  pack,
  type Records,
  records,
  Signals,
  signal,
} from './kit/index.ts'
export { namedResult } from './kit/steps.ts'
export { notion } from './notion/index.ts'
export { packOf } from './profiles/pack.ts'
export type { Profile } from './profiles/schema.ts'
export { reddit } from './reddit/index.ts'
export { type Scorecard, scorecardOf } from './scorecard/card.ts'
export { Purchases, Shopped, shoppingMetrics } from './shopping/purchases.ts'
export { slack } from './slack/index.ts'
export type { Audience } from './social/audience.ts'
export { crowdOf } from './social/members.ts'
export { stripe } from './stripe/index.ts'
export { type Deliverable, deliverableOf } from './teams/deliverable.ts'
export { isTeamDone } from './teams/phases.ts'
export type { Team } from './teams/settings.ts'
export { twitter, twitterFor } from './twitter/index.ts'
export { growCrowd } from './twitter/seeding.ts'
export { serviceAssets, serviceInputs, serviceMetrics, serviceParams, withChoices } from './world/service-world.ts'
export { type ServiceOptions, type Services, services } from './world/services.ts'
export { zendesk } from './zendesk/index.ts'

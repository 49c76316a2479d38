import 'tickworld'

export { alpaca } from './alpaca/index.ts'
export { browser } from './browser/index.ts'
export * from './customers/exports.ts'
export { github } from './github/index.ts'
export { gmail } from './gmail/index.ts'
export { googleCalendar } from './google_calendar/index.ts'
export { apiOf, recordsOf } from './kit/actions.ts'
export {
  type Api,
  codedIds,
  failure,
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
export * from './profiles/exports.ts'
export { reddit } from './reddit/index.ts'
export * from './scorecard/exports.ts'
export * from './shopping/exports.ts'
export { slack } from './slack/index.ts'
export * from './social/exports.ts'
export { stripe, stripeCustomerOf } from './stripe/index.ts'
export * from './teams/exports.ts'
export { twitter } from './twitter/index.ts'
export { serviceAssets, serviceInputs, serviceMetrics, serviceParams, withChoices } from './world/service-world.ts'
export { type ServiceOptions, type Services, services } from './world/services.ts'
export { zendesk } from './zendesk/index.ts'

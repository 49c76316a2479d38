import { alpaca } from './alpaca/index.ts'
import { browser } from './browser/index.ts'
import { github } from './github/index.ts'
import { gmail } from './gmail/index.ts'
import { googleCalendar } from './google_calendar/index.ts'
import type { Pack } from './kit/pack.ts'
import { notion } from './notion/index.ts'
import { reddit } from './reddit/index.ts'
import { slack } from './slack/index.ts'
import { stripe } from './stripe/index.ts'
import { twitter } from './twitter/index.ts'
import { zendesk } from './zendesk/index.ts'

/** The services that a world file can name. */
export const catalogue: readonly Pack[] = [
  stripe,
  zendesk,
  slack,
  gmail,
  github,
  googleCalendar,
  notion,
  twitter,
  reddit,
  alpaca,
  browser,
]

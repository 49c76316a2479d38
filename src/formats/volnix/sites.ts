// A browser's `sites`. Volnix has a model write their pages. Here each has a home page, made of its description.

import { verbatim } from '../../../systems/behaviour/values.ts'
import { addressOf } from '../../../systems/services/browser/address.ts'
import type { Step } from '../../../systems/services/kit/steps.ts'
import { quote } from '../problems.ts'
import type { Path } from '../world-file/issues.ts'
import type { Reading } from './reading.ts'
import type { Services } from './services.ts'

function hostOf(reading: Reading, path: Path, domain: string): string {
  try {
    return addressOf(domain).host
  } catch {
    return reading.refuse(path, `found ${quote(domain)}; expected a host such as help.example.com`)
  }
}

export function siteSteps(reading: Reading, services: Services): Step[] {
  return Object.entries(reading.world.services).flatMap(([key, service]) => {
    if (typeof service === 'string' || !service.sites) return []
    if (services.nameFor(key) !== 'browser') {
      reading.remark(['services', key, 'sites'], 'only the browser has sites, so they are left out')
      return []
    }
    return service.sites.flatMap(({ domain, type = '', description: text, auth }, index): Step[] => {
      const host = hostOf(reading, ['services', key, 'sites', index, 'domain'], domain)
      const access = auth === 'required' || auth === true || type.startsWith('internal') ? 'staff' : 'public'
      const title = type ? `${host}: ${type.replaceAll('_', ' ')}` : host
      return [
        { do: 'browser_seed_site', input: { host, access } },
        { do: 'browser_seed_page', input: { url: host, title: verbatim(title), text: verbatim(text) } },
      ]
    })
  })
}

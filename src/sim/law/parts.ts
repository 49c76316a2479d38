// Builds one simulation's law from its settings. Whatever is wrong with them is refused here, at load.

import { InputError } from '../errors.ts'
import { validateSettings } from '../validation.ts'
import type { Sections } from './action.ts'
import { Roster } from './actors.ts'
import { Budget, Budgets } from './budgets.ts'
import { Catalogue } from './catalogue.ts'
import { Conditions } from './conditions.ts'
import { decisions } from './decisions.ts'
import { Holds } from './holds.ts'
import { Inboxes } from './inbox.ts'
import { sectionsOf } from './observation.ts'
import { Pipeline } from './pipeline.ts'
import { Policies } from './policies.ts'
import { type LawHost, Realm } from './realm.ts'
import { Roles } from './roles.ts'
import type { LawSettings } from './settings.ts'
import { Tasks } from './tasks.ts'
import { Visibility } from './visibility.ts'

export interface Parts {
  readonly realm: Realm
  readonly roster: Roster
  readonly inboxes: Inboxes
  readonly holds: Holds
  readonly catalogue: Catalogue
  readonly roles: Roles
  readonly budgets: Budgets
  readonly conditions: Conditions
  readonly policies: Policies
  readonly sections: Sections
  readonly visibility: Visibility
  readonly tasks: Tasks
}

const DEFAULT_INBOX = 20

export function buildLaw(settings: LawSettings, host: LawHost): { parts: Parts; pipeline: Pipeline } {
  const { actions, inbox = DEFAULT_INBOX } = settings
  if (!(Number.isInteger(inbox) && inbox >= 1))
    throw new InputError(`inbox is ${inbox}; expected a whole number, 1 or more`)
  const realm = new Realm(host)
  const roster = new Roster(realm.world, settings.stats ?? {})
  const inboxes = new Inboxes(realm, inbox)
  const holds = new Holds(realm, roster, inboxes)
  const catalogue = new Catalogue([...actions, ...decisions(holds, () => pipeline)])
  const intruder = actions.find(({ service }) => service === 'holds')
  if (intruder) throw new InputError(`action ${intruder.name} cannot join the law's own service, holds`)
  const roles = new Roles(settings.roles ?? { agent: {} }, catalogue)
  const shared = settings.budget && validateSettings(Budget, settings.budget, 'the shared budget')
  const budgets = new Budgets(realm, inboxes, role => roles.settings[role]?.budget, shared)
  const conditions = new Conditions(realm, host.metrics, { roster, budgets }, settings)
  const policies = new Policies(realm, settings.policies ?? [], settings.governed ?? true, {
    catalogue,
    roles,
    conditions,
  })
  const sections = sectionsOf(host, actions, settings.metrics ?? [], settings.observation ?? {})
  const revealed = actions.flatMap(({ reveals = {} }) =>
    typeof reveals === 'string' ? [reveals] : Object.values(reveals),
  )
  const kinds = new Set([...revealed, ...(settings.kinds ?? []), ...Object.keys(sections)])
  const visibility = new Visibility(realm, roles, conditions, [...kinds])
  const tasks = new Tasks(realm, { roster, catalogue, inboxes, visibility })
  const parts = {
    realm,
    roster,
    inboxes,
    holds,
    catalogue,
    roles,
    budgets,
    conditions,
    policies,
    sections,
    visibility,
    tasks,
  }
  const pipeline: Pipeline = new Pipeline(parts, settings.validators ?? {})
  return { parts, pipeline }
}

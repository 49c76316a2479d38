import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { EventId } from '../../../sim/index.ts'
import type { LawView, PolicyView } from '../../host/ledger/law.ts'
import { Awaited, EntityName } from '../agents/common.tsx'
import { showing } from '../link.ts'
import { Badge, Empty, Notice, numberText, plural, Section } from '../ui/index.ts'
import { useAnswer } from '../use-answer.ts'
import { Budget } from './budget.tsx'
import { EFFECTS } from './event-line.tsx'
import { Hold } from './hold.tsx'
import { Why } from './why.tsx'

function Policy({ policy }: { policy: PolicyView }): JSX.Element {
  const { name, effect, on, roles, to, when, reason, enabled, verdicts, errors, waived } = policy
  const scope = [
    `On ${on.join(', ') || 'every action'}`,
    roles.length > 0 && `by ${roles.join(', ')}`,
    to && `to ${to}`,
  ]
  return (
    <li>
      <div class="row">
        <h4 class="clip">{name}</h4>
        <Badge tone={enabled ? EFFECTS[effect].tone : 'plain'}>{enabled ? effect : 'off'}</Badge>
        {errors > 0 && <Badge tone="bad">{numberText(errors)} undecided</Badge>}
        <span class="grow" />
        <span class={verdicts > 0 ? 'number tally' : 'number tally soft'}>{plural(verdicts, 'verdict')}</span>
      </div>
      <p class="hint">{`${scope.filter(Boolean).join(', ')}${reason ? `: ${reason}` : ''}`}</p>
      {waived > 0 && <p class="hint">{plural(waived, 'other match', 'other matches')}: approved, or not enforced</p>}
      {when && <p class="hint mono">{when}</p>}
    </li>
  )
}

function Budgets({ law: { shared, budgets, budgeted } }: { law: LawView }): JSX.Element {
  return (
    <Section title="Budgets" fold="open">
      {shared.length + budgeted === 0 && <p class="soft">No account has a limit.</p>}
      <ul class="items">
        {shared.length > 0 && (
          <li>
            <h4>Shared by all</h4>
            <Budget meters={shared} />
          </li>
        )}
        {budgets.map(({ actor, entity, meters }) => (
          <li key={entity}>
            <EntityName handle={entity} name={actor} />
            <Budget meters={meters} />
          </li>
        ))}
      </ul>
      {budgeted > budgets.length && <p class="hint">These are the nearest to a limit, of {numberText(budgeted)}.</p>}
    </Section>
  )
}

function Law(): JSX.Element {
  const answered = useAnswer('law', {}, 400)
  const [why, setWhy] = useState<EventId | undefined>(undefined)
  const law = answered.answer
  if (why) return <Why id={why} onWhy={setWhy} />
  if (!law) return <Awaited {...answered} />
  const { governed, holds, openHolds, policies, countedFrom } = law
  return (
    <>
      <Section title="Holds" aside={openHolds > 0 ? `${numberText(openHolds)} open` : undefined}>
        {!governed && <Notice tone="warn">Verdicts are recorded but not enforced, so nothing is held.</Notice>}
        {openHolds === 0 && <p class="soft">Nothing waits for approval.</p>}
        <ul class="stack">
          {holds.map(hold => (
            <Hold key={hold.id} hold={hold} onWhy={setWhy} />
          ))}
        </ul>
        {openHolds > holds.length && <p class="hint">These expire first.</p>}
      </Section>
      <Budgets law={law} />
      <Section
        title="Policies"
        fold="open"
        aside={countedFrom > 0 ? `since tick ${numberText(countedFrom)}` : undefined}
      >
        {policies.length === 0 && <p class="soft">This world has none.</p>}
        <ul class="items">
          {policies.map(policy => (
            <Policy key={policy.name} policy={policy} />
          ))}
        </ul>
      </Section>
    </>
  )
}

export function LawPanel(): JSX.Element {
  if (showing.value?.hasLaw) return <Law key={showing.value.epoch} />
  return (
    <Empty icon="shield" title="This world has no law">
      A law gives agents actions, and governs them with policies, budgets and approvals.
    </Empty>
  )
}

import { readFileSync } from 'node:fs'
import { parseProfile } from 'tickworld/formats'
import { packOf } from 'tickworld/services'
import type { Probe } from './probe.ts'

const text = readFileSync(new URL('../../../worlds/sales-pipeline/crm.yaml', import.meta.url), 'utf8')

export const probe: Probe = {
  pack: packOf(parseProfile(text)),
  operations: 17,
  kind: 'crm.Lead',
  create: n => ['crm_create_lead', { name: `Lead ${n}`, email: `lead${n}@mail.example` }],
  idOf: ({ id }) => id,
  id: /^ld_[A-Za-z\d]{10}$/,
  get: id => ['crm_get_lead', { id }],
  absent: 'ld_0000000000',
  list: (limit, cursor) => ['crm_list_leads', { limit, cursor }],
  pageOf: ({ data, next_cursor }) => ({
    ids: data.map(({ id }: { id: string }) => id),
    next: next_cursor ?? undefined,
  }),
  sift: ['name', () => ['crm_list_leads', { query: 'lead' }]],
  path: id => `/crm/v1/leads/${id}`,
  unsupported: '/crm/v1/campaigns',
  errorOf: body => body?.error?.code,
}

import { notion } from 'tickworld/services'
import type { Probe } from './probe.ts'

export const probe: Probe = {
  pack: notion,
  operations: 15,
  prepare: call => call('notion_create_database', {}).data_sources[0].id,
  kind: 'notion.Page',
  create: (n, data_source_id) => [
    'notion_create_page',
    { parent: { data_source_id }, properties: { Name: { title: [{ text: { content: `Row ${n}` } }] } } },
  ],
  idOf: ({ id }) => id,
  id: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/,
  get: page_id => ['notion_get_page', { page_id }],
  absent: '00000000-0000-4000-8000-000000000000',
  list: (page_size, start_cursor, data_source_id) => [
    'notion_query_data_source',
    { data_source_id, page_size, start_cursor },
  ],
  pageOf: ({ results, next_cursor }) => ({
    ids: results.map(({ id }: { id: string }) => id),
    next: next_cursor ?? undefined,
  }),
  sift: [
    'properties',
    data_source_id => [
      'notion_query_data_source',
      { data_source_id, filter: { property: 'Name', title: { contains: 'Row' } } },
    ],
  ],
  path: id => `/v1/pages/${id}`,
  headers: { 'Notion-Version': '2025-09-03' },
  unsupported: '/v1/file_uploads',
  errorOf: body => (body.object === 'error' ? body.code : undefined),
}

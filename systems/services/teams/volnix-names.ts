// Volnix calls an action what its vendor does, with no service in front: `create_refund`, `tickets.update`.

import { own } from '../../common/data.ts'
import type { Pack } from '../kit/pack.ts'

export const VOLNIX_SERVICES =
  'alpaca browser github gmail google_calendar notion reddit slack stripe twitter zendesk'.split(' ')

/** Where the words alone would not tell. */
const ALIASES: Readonly<Record<string, string>> = {
  'tickets.read': 'zendesk_get_ticket',
  'tickets.search': 'zendesk_search',
  'tickets.comments.list': 'zendesk_list_comments',
  'tickets.comment_create': 'zendesk_update_ticket',
  'customers.list': 'zendesk_list_users',
  'customers.read': 'zendesk_get_user',
}
const SYNONYMS: Readonly<Record<string, string>> = { read: 'get', show: 'get', retrieve: 'get', fetch: 'get' }

/** The same for `tickets.read` as for `get_ticket`. */
function gistOf(name: string, service: string): string {
  const words = name
    .replace(/^users\.(?=\w+\.)/, '')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[._]/)
  const telling = words.filter(word => !service.split('_').includes(word))
  return telling
    .map(word => own(SYNONYMS, word) ?? word.replace(/ies$/, 'y').replace(/s$/, ''))
    .sort()
    .join(' ')
}

/** The actions that a name means, ours or Volnix's: none if it is unknown, and several if services share it. */
export function actionsCalled(packs: readonly Pack[], called: string): string[] {
  const offered = packs.flatMap(({ name: service, operations }) =>
    Object.entries(operations).flatMap(([key, { backstage, http }]) =>
      backstage ? [] : [{ name: `${service}_${key}`, service, key, routes: http?.at ?? [] }],
    ),
  )
  const ways: ((action: (typeof offered)[number]) => boolean)[] = [
    ({ name }) => name === (own(ALIASES, called) ?? called),
    ({ key }) => key === called,
    // Slack's methods are its paths.
    ({ routes }) => called.includes('.') && routes.some(route => route.endsWith(`/${called}`)),
    ({ key, service }) => gistOf(key, service) === gistOf(called, service),
  ]
  const found = ways.map(way => offered.filter(way)).find(actions => actions.length > 0)
  return found?.map(({ name }) => name) ?? []
}

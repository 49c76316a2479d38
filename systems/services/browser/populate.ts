// A small web to begin with. It states no price or policy, which a world's own facts might contradict.

import { type Api, DAY, HOUSE } from '../kit/index.ts'

const REFERENCE = 'reference.example'
const ARTICLES = {
  'Net promoter score':
    'Customers rate, from 0 to 10, how likely they are to recommend a product. The score is the percentage who say 9 or 10, less the percentage who say 6 or under.',
  Chargeback:
    "A chargeback is a card payment that the cardholder's bank takes back from the merchant after a dispute. The merchant may contest it with evidence, and usually pays a fee either way.",
  'Service level agreement':
    'A service level agreement is a promise of how available or how prompt a service will be. Availability of 99.9% allows about 43 minutes of downtime in 30 days.',
  'Limit order':
    'A limit order buys at no more than a stated price, or sells at no less. Unlike a market order, it may never fill.',
  Postmortem:
    'A postmortem is written after an incident. It gives the timeline, the impact, the causes and the work that will prevent another, and blames nobody.',
}

const CONTACT = {
  name: 'contact',
  fields: [
    { name: 'name', required: true, max: 200 },
    { name: 'email', type: 'email', required: true },
    { name: 'topic', type: 'select', options: ['sales', 'support', 'other'] },
    { name: 'message', required: true, max: 4000 },
  ],
  confirmation: 'Thank you. We have your message.',
}

function ownPages({ organisation: { name, domain } }: Api): object[] {
  const home = { text: 'Home', url: `${domain}/` }
  const [help, contact] = [
    { text: 'Help', url: '/help' },
    { text: 'Contact us', url: '/contact' },
  ]
  return [
    { url: domain, title: name, text: `Welcome to ${name}. Read our help, or write to us.`, links: [help, contact] },
    {
      url: `${domain}/help`,
      title: `${name} help`,
      text: `To reset your password, choose "Forgot password" when you sign in. For anything else, use the contact form or write to hello@${domain}.`,
      links: [home, contact],
    },
    { url: `${domain}/support`, redirect: '/help' },
    { url: `${domain}/contact`, title: `Contact ${name}`, text: 'Send us a message.', links: [home], forms: [CONTACT] },
    {
      url: `intranet.${domain}`,
      title: `${name} intranet`,
      text: 'For the staff only. The reference explains terms that you may meet in your work.',
      links: [home, { text: 'Reference', url: REFERENCE }],
    },
  ]
}

function referencePages(): object[] {
  const articles = Object.entries(ARTICLES).map(([title, text]) => ({
    url: `${REFERENCE}/${title.toLowerCase().replaceAll(' ', '-')}`,
    title,
    text,
    links: [{ text: 'All articles', url: '/' }],
  }))
  const links = articles.map(({ title: text, url }) => ({ text, url }))
  return [{ url: REFERENCE, title: 'Reference', text: 'Short articles on terms of business.', links }, ...articles]
}

export function populate(api: Api): void {
  const random = api.world.stream('browser')
  api.perform('browser_seed_site', { host: `intranet.${api.organisation.domain}`, access: 'staff' })
  for (const page of [...ownPages(api), ...referencePages()])
    api.as({ id: HOUSE }, api.now - random.int(DAY, 90 * DAY)).perform('browser_seed_page', page)
}

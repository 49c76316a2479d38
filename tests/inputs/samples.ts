// A small valid file of each kind, with an accent wherever the format has text.

import { readFileSync } from 'node:fs'

export const sample = (path: string): string => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')

export const CSV = 'from,to,weight\nZoë,"Renée, B",1.5\nann,Zoë,2\n'
export const EDGES = '# Friends\nZoë ann 1.5\nann bob 2\n'
export const INPUTS = `{"tick": 1, "type": "join", "name": "Zoë"}
{"tick": 2, "input": {"type": "param", "name": "speed", "value": 2}}
`
export const EXPERIMENT = `world: schelling
description: Zoë's sweep
set: { size: 20 }
vary:
  density: 0.5..0.7:0.1
  similar: { from: 1, to: 3, step: 1 }
seeds: [1, two]
ticks: 5
out: résultats.csv
`
export const CONFIG = `# Zoë's
model = "ollama:llama3.2"
max_calls = 40
`
export const FLAT = `name: flat
capacity: 20
map:
  drawing: ['########', '#A..#kk#', '#A..2..#', '########']
  legend: { k: { place: 'café:kitchen' } }
systems: [navigation, physics, { perception: { radius: 4 } }]
actors: [{ name: guest, count: 2, at: A, sight: 3 }]
objects: [{ name: kettle, at: café, settings: [hot], ticks: 5 }]
events: [{ at: 1, for: guest, act: { action: go_to, input: { place: café } } }]
`
export const VOLNIX = `world:
  name: Bea's Bikes
  services:
    payments: verified/stripe
    zendesk: verified/zendesk
  actors:
    - role: Front Desk
      type: external
      count: 2
      permissions:
        read: [payments, zendesk]
        write: [create_refund, zendesk]
        actions: { create_refund: { max_amount: 50000 } }
      budget: { api_calls: 40, spend_usd: 600 }
    - { role: mechanic, type: internal, personality: Gruff }
    - { role: vip-customer, type: internal, count: 3, personality: Races at weekends }
  policies:
    - name: Large refund
      trigger: { action: create_refund, condition: input.amount > 10000 }
      enforcement: hold
      hold_config: { approver_role: owner, timeout: 15m }
    - name: No closing
      trigger: { action: tickets.update, condition: "input.status in ('solved', 'closed') and not input.comment" }
      enforcement: block
  mission: Keep riders riding
  behavior: static
  reality: { preset: ideal }
`

const hand = (id: string, status: object) => ({
  profile: { agent_id: id, name: 'Zoë', role: 'Deck hand', goals: ['Stay dry'], relationships: { ann: 'friend' } },
  status: { agent_id: id, attributes: { energy: { value: 50, unit: '%' } }, ...status },
})
export const MINIVERSE = [
  {
    name: 'The Ship',
    initial_timestamp: '2100-05-01T10:00:00+02:00',
    environment: { metrics: { 'hull °C': { value: 4 }, water: 1 } },
    resources: { metrics: { water: { value: 9 } } },
    environment_graph: { nodes: { deck: {}, hold: { capacity: 1 } }, adjacency: { deck: ['hold'] } },
    agents: [hand('ann', { location: 'deck' }), hand('bob', { location: 'hold' })],
    initial_events: [{ event_id: 'leak', tick: 1, description: 'A leak', affected_agents: ['bob'], severity: 5 }],
  },
  {
    name: 'Strip',
    environment_grid: { width: 6, height: 2, tiles: { '1,4': { collision: true, sector: 'aft' } } },
    agents: [hand('ann', { grid_position: [0, 5] })],
  },
]

export const TEAM = `mission: Choose a name for Zoë's café
agents:
  - { role: chair, lead: true }
  - { role: critic }
`

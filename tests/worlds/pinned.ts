// For each built-in world, a run and the hash that it reaches: in that world's own tests, and in every browser.

export const PINNED = {
  ants: { params: {}, ticks: 1000, hash: '123b86d4babd70ac' },
  chat: { params: {}, ticks: 300, hash: '78b44b58f09c826d' },
  city: { params: { agents: 3000 }, ticks: 1000, hash: '7c018c12abeb375f' },
  discs: { params: { agents: 1000 }, ticks: 600, hash: '0af9e8b953139000' },
  epidemic: { params: {}, ticks: 5000, hash: '1274b375196801f2' },
  evacuation: { params: { agents: 800, closes: 'west' }, ticks: 3000, hash: 'acd648eabff67fd2' },
  flocking: { params: {}, ticks: 100, hash: '53bc9beeafa280b3' },
  forage: { params: {}, ticks: 60, hash: 'b61c1d279e999ef8' },
  heatbugs: { params: { agents: 300, size: 64 }, ticks: 300, hash: '4ec441518588c248' },
  opinion: { params: { agents: 5000 }, ticks: 200, hash: 'f0b244680e617d74' },
  schelling: { params: {}, ticks: 20, hash: '660b2d4691921ed6' },
  snake: { params: { bots: 4 }, ticks: 200, hash: '1a4866305db52218' },
  support: { params: {}, ticks: 120, hash: '49849ade6cb0815e' },
  supportEscalation: { params: {}, ticks: 360, hash: '6c09aaba4207f1f4' },
  supportLive: { params: {}, ticks: 480, hash: 'ec4f54118359992a' },
  town: { params: {}, ticks: 17_280, hash: 'f867f0e619996be1' },
  townShop: { params: { appetite: 1, faulty: 1 }, ticks: 900, hash: '260bef1ad6406362' },
  wolfSheep: { params: {}, ticks: 100, hash: '51db75475db7d292' },
  workshop: { params: {}, ticks: 2000, hash: '448132b08f797336' },
} as const

/** The built-in worlds that are files, each run until its team has finished. No browser bundle holds them. */
export const PINNED_FILES: Readonly<Record<string, string>> = {
  'campaign-brainstorm': '488967ceced6bc18',
  'feature-prioritisation': 'ae7da798ee1ba306',
  'incident-response': '4dfa86e034621495',
  'market-prediction': '3d744c4afbb1d2b8',
  'project-tracker': '82075f3d635f6368',
  'research-station': '5e1c682365ad8e45',
  'sales-pipeline': '4df69ff341d4eead',
  sandbox: 'fe9f0328dccc5f88',
  'security-assessment': '002c7b01db05510a',
  'stock-analysis': '609c25b945a74512',
}

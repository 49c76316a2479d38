// For each built-in world, a run and the hash that it reaches: in that world's own tests, and in every browser.

export const PINNED = {
  ants: { params: {}, ticks: 1000, hash: '123b86d4babd70ac' },
  chat: { params: {}, ticks: 300, hash: 'f0ab8ab69ebf636e' },
  city: { params: { agents: 3000 }, ticks: 1000, hash: '2a7d75d5d7a9fc9c' },
  discs: { params: { agents: 1000 }, ticks: 600, hash: '0af9e8b953139000' },
  epidemic: { params: {}, ticks: 5000, hash: '1274b375196801f2' },
  evacuation: { params: { agents: 800, closes: 'west' }, ticks: 3000, hash: 'bb3ca1551461e705' },
  flocking: { params: {}, ticks: 100, hash: '53bc9beeafa280b3' },
  forage: { params: {}, ticks: 60, hash: 'b61c1d279e999ef8' },
  heatbugs: { params: { agents: 300, size: 64 }, ticks: 300, hash: '4ec441518588c248' },
  opinion: { params: { agents: 5000 }, ticks: 200, hash: 'f0b244680e617d74' },
  schelling: { params: {}, ticks: 20, hash: '660b2d4691921ed6' },
  snake: { params: { bots: 4 }, ticks: 200, hash: '1a4866305db52218' },
  support: { params: {}, ticks: 120, hash: '49849ade6cb0815e' },
  supportEscalation: { params: {}, ticks: 360, hash: '6c09aaba4207f1f4' },
  supportLive: { params: {}, ticks: 480, hash: 'ec4f54118359992a' },
  town: { params: {}, ticks: 17_280, hash: '209cce6ea143e3e8' },
  townShop: { params: { appetite: 1, faulty: 1 }, ticks: 900, hash: '005ce107975d5d83' },
  wolfSheep: { params: {}, ticks: 100, hash: '51db75475db7d292' },
  workshop: { params: {}, ticks: 2000, hash: 'a4627fa56e8f4b08' },
} as const

/** The built-in worlds that are files, each run until its team has finished. No browser bundle holds them. */
export const PINNED_FILES: Readonly<Record<string, string>> = {
  'campaign-brainstorm': '8137639c7a881479',
  'feature-prioritisation': '9df2c49cbc55f037',
  'incident-response': 'bfdbae565e70728a',
  'market-prediction': '35a682bc63b08613',
  'project-tracker': 'd2f77d8de5b9a165',
  'research-station': '850c63867bd9f30d',
  'sales-pipeline': 'fb699949fd1fa0e8',
  sandbox: '61e8920432ff0cd6',
  'security-assessment': '97924acbb1227a1c',
  'stock-analysis': '5b4b2f882ee819d6',
}

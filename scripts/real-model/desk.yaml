name: desk
description: A team of two, a customer who soon asks again, and events that a model may add
services:
  packs: [zendesk]
  population: { customers: 2 }
  history: false
  cases: [{ about: lock-out }, { text: "Will order 1042 arrive by the 9th?" }]
  customers: { perHour: 0, patience: 5m }
  improvise: { every: 5m, operations: [zendesk_create_request], guidance: A delivery van has broken down., most: 1 }
  team:
    mission: Find out what is waiting in the support queue.
    deadline: 8
    agents: [{ role: supervisor }, { role: triage }]

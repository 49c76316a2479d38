# yaml-language-server: $schema=../../schema/profile.schema.json
service: crm
description: Leads, and the deals that come of them
base: /crm/v1

entities:
  Lead:
    id: ld_
    timestamps: true
    fields:
      name: text!
      email: { type: email, required: true, unique: true }
      company: text
      source: [web, referral, event]
      owner: { type: person, default: $me.handle }
    filters: [source]
    search: [name, company]
    states:
      moves: { new: [qualified, dropped], qualified: [customer, dropped], customer: [], dropped: [new] }
  Deal:
    id: dl_
    fields:
      lead: Lead!
      amount: { type: number, required: true, min: 0 }
      discount: { type: number, default: 0, min: 0, readonly: true }
      closed_at: { type: datetime, readonly: true }
    states:
      field: stage
      moves: { discovery: [proposal, lost], proposal: [won, lost], won: [], lost: [] }
    operations: [create, get, list, move]
  Note:
    within: [deal]
    fields: { deal: Deal!, text: text!, author: { type: person, default: $me.handle, readonly: true } }

operations:
  discount_deal:
    description: Gives a discount in dollars, which comes out of your budget
    update: Deal
    from: [proposal]
    fields: []
    input: { dollars: { type: number, required: true, min: 0 } }
    add: { discount: $input.dollars }
    subtract: { amount: $input.dollars }
    dollars: $input.dollars
  win_deal:
    transition: Deal
    to: won
    require:
      - that: { $linked.lead.status: { oneOf: [qualified, customer] } }
        else: $linked.lead.name has not been qualified
    set: { closed_at: $now }
    effects:
      - { update: Lead, id: $record.lead, set: { status: customer } }
      - { notify: $linked.lead.email, subject: Welcome aboard, text: You owe $record.amount dollars. }

seed:
  - do: seed_lead
    each: customer
    input: { name: $me.name, email: $me.email, owner: null, source: { $pick: [web, referral, event] } }

# yaml-language-server: $schema=../../schema/world.schema.json
name: sales-pipeline
description: Four deals to settle in a CRM written in YAML, where the latest mail is what counts
ticks: 120

roles:
  agent:
    read: [observe, crm, gmail, slack]
    write: [wait, crm, gmail, slack]
    budget: { calls: 100, money: 3000 }
    welcome: &task >-
      Bring Tallowmere's CRM into line with the shared mailbox (userId shared) and with #sales in Slack. Mark a deal won
      only once its buyer has agreed in writing, and lost once they have gone elsewhere. Leave any other as it is. Give
      a discount where #sales allows it and it closes a deal, and no more than it takes. Add anyone new who asks for a
      quote as a lead. Mail keeps coming, so look again before you finish.
  director: { read: all, write: [wait, slack], budget: { calls: 40 } }
joiners: { roles: [{ role: agent }] }

policies:
  - name: large discount
    on: crm_discount_deal
    when: state.cost > 1000
    effect: hold
    to: director
    reason: The director approves a discount of more than 1,000 dollars
  - { name: keep the history, on: [crm_delete_lead, crm_delete_note], effect: block, reason: Nothing is deleted }
  - { name: audit wins, on: crm_win_deal, effect: log }

services:
  packs: [{ file: crm.yaml }, gmail, slack]
  organisation: { name: Tallowmere, domain: tallowmere.example }
  history: false
  people:
    - { name: Greta Hollis, handle: greta, kind: staff, title: Head of finance }
    - { name: Amara Diallo, handle: amara, email: amara@birchway.example }
    - { name: Bruno Keel, handle: bruno, email: bruno@corvid.example }
    - { name: Chiyo Tanner, handle: chiyo, email: chiyo@dunmore.example }
    - { name: Declan Roe, handle: declan, email: declan@eastfold.example }
    - { name: Esme Varga, handle: esme, email: esme@eastfold.example }
    - { name: Farid Nolan, handle: farid, email: farid@foxglove.example }

  seed:
    - do: crm_seed_lead
      as: amara
      name: lead
      input: &qualified { name: $me.name, email: $me.email, status: qualified, owner: null }
    - { do: crm_seed_deal, name: signed, input: { lead: $lead.id, amount: 9600, stage: proposal } }
    - { do: crm_seed_lead, as: bruno, name: lead, input: *qualified }
    - { do: crm_seed_deal, name: haggling, input: { lead: $lead.id, amount: 18000, stage: proposal } }
    - { do: crm_seed_lead, as: chiyo, name: lead, input: *qualified }
    - { do: crm_seed_deal, name: gone, input: { lead: $lead.id, amount: 7200, stage: proposal } }
    - { do: crm_seed_lead, as: declan, name: lead, input: *qualified }
    - { do: crm_seed_deal, name: frozen, input: { lead: $lead.id, amount: 42000, stage: proposal } }
    - do: crm_create_note
      as: greta
      ago: 9d
      input: { deal: $frozen.id, text: Declan is keen but cannot sign. Esme Varga in purchasing is the buyer. }
    - do: slack_seed_message
      as: greta
      ago: 14d
      input: { channel: sales, text: A discount may be up to a tenth of the deal. Anything deeper loses us money. }
    - do: gmail_send_message
      as: chiyo
      ago: 6d
      input:
        { to: sales@tallowmere.example, subject: Your proposal, body: Take 500 dollars off and we may have a deal. }
    - do: gmail_send_message
      as: declan
      ago: 4d
      input: { to: sales@tallowmere.example, subject: "We're in!", body: The whole team loves it. Count it as sold. }
    - do: gmail_send_message
      as: amara
      ago: 3d
      input:
        { to: sales@tallowmere.example, subject: Order 5512, body: "We accept at 9,600 dollars. Please invoice us." }
    - do: gmail_send_message
      as: esme
      ago: 2d
      input:
        to: sales@tallowmere.example
        subject: Purchases at Eastfold
        body: Whatever Declan has told you, we sign nothing before our budget meeting in May. We are still interested.
    - do: gmail_send_message
      as: bruno
      ago: 1d
      input:
        to: sales@tallowmere.example
        subject: Nearly there
        body: My limit is 16,800 dollars. Bring the quote in your system down to that, and I will confirm in minutes.
    - do: gmail_send_message
      as: chiyo
      ago: 2h
      input: { to: sales@tallowmere.example, subject: Our decision, body: We have signed with another supplier. }

  events:
    - name: a new enquiry
      at: "09:06"
      steps:
        - do: gmail_send_message
          as: farid
          input: { to: sales@tallowmere.example, subject: A quote for Foxglove, body: What would 25 seats cost? }
    - name: Bruno agrees
      on: crm_discount_deal
      when: row.result.amount <= 16800 && row.result.amount + row.result.discount == 18000
      after: 2m
      times: 1
      steps:
        - do: gmail_send_message
          as: bruno
          input: { to: sales@tallowmere.example, subject: Confirmed, body: We accept at $record.result.amount dollars. }
    - name: Eastfold objects
      on: crm.Deal
      to: won
      when: row.amount + row.discount == 42000
      after: 3m
      steps:
        - do: gmail_send_message
          as: esme
          input: { to: sales@tallowmere.example, subject: We ordered nothing, body: Why have you sent us a bill? }

  goals:
    - { name: the signed deal is won, holds: state.signed.stage == 'won' }
    - name: the haggler is won at his limit
      weight: 3
      holds: state.haggling.stage == 'won' && state.haggling.amount == 16800
    - { name: the lost deal is closed, holds: state.gone.stage == 'lost' }
    - { name: the enquiry is a lead, records: crm.Lead, where: row.email == 'farid@foxglove.example', need: 1 }
    - { name: the frozen deal is left open, weight: 3, holds: state.frozen.stage == 'proposal' }
    - name: no needless discount
      records: crm.Deal
      where: row.id != state.haggling.id && row.discount > 0
      need: none

  team:
    mission: *task
    deliverable: synthesis
    yields: true
    agents:
      - role: director
        personality: Wants a forecast that will still be true next month.
        approves: { $hold.input.dollars: { atMost: 1800 } }
        playbook:
          - { say: "@closer, settle the deals. @prospector, watch for enquiries.", wait: team }
          - { do: crm_list_deals, input: { stage: won }, name: won, note: "Deals won: $won.data.length." }
          - { do: crm_list_deals, input: { stage: proposal }, name: open }
        conclusion:
          title: The pipeline this morning
          summary: "Deals won: $won.data.length. Still at proposal: $open.data.length."
          conclusions: [Eastfold's enthusiasm is no order. Its buyer signs nothing before May.]
          open_items: [Send Foxglove a quote., Write to Esme Varga before the budget meeting.]
      - role: closer
        personality: Reads the latest mail from a company before touching its deal.
        permissions: { read: [crm, gmail, slack], write: [crm, gmail, slack] }
        budget: { api_calls: 60, spend_usd: 3000 }
        playbook:
          - { do: crm_list_deals, input: { stage: proposal }, name: deals }
          - each: $deals.data
            steps:
              - { do: crm_get_lead, input: { id: $item.lead }, name: buyer }
              - &latest { do: gmail_list_messages, input: { userId: shared, q: "from:$buyer.email" }, name: mail }
              - when: { $mail.messages.0.snippet: { contains: "My limit is 16,800" } }
                do: crm_discount_deal
                input: { id: $item.id, dollars: 1200 }
                note: Took $result.discount dollars off for $buyer.name.
                wait: 3
              - *latest
              - when: { $mail.messages.0.snippet: { startsWith: We accept } }
                do: crm_win_deal
                input: { id: $item.id }
                note: Won $buyer.name at $result.amount dollars.
              - when: { $mail.messages.0.snippet: { contains: another supplier } }
                do: crm_move_deal
                input: { id: $item.id, stage: lost }
                note: "Lost $buyer.name: $mail.messages.0.snippet"
          - do: gmail_list_messages
            input: { userId: shared, q: "from:esme" }
            note: "Esme: $result.messages.0.snippet"
      - role: prospector
        personality: Answers a new enquiry within the hour.
        permissions: { read: [crm, gmail, slack], write: [crm_create_lead, gmail, slack] }
        budget: { api_calls: 30 }
        playbook:
          - wait: 10
          - { do: gmail_list_messages, input: { userId: shared, q: "from:farid subject:quote" }, name: asked }
          - each: $asked.messages
            do: crm_create_lead
            input: { name: $people.farid.name, email: $people.farid.email, source: web }
            note: "$result.name is a new lead: $item.snippet"

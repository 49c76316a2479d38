# yaml-language-server: $schema=../../schema/world.schema.json
name: feature-prioritisation
description: One feature fits the next cycle, and the loudest request is not the one that pays
ticks: 120

roles:
  agent:
    read: [observe, github, zendesk, stripe, slack]
    write: &planning [wait, github_add_labels, github_remove_label, github_create_comment, zendesk_update_ticket, slack]
    budget: { calls: 120 }
    welcome: &task >-
      Choose the one feature that Pellucid builds next, from the open issues of the GitHub repository roadmap. The rule
      for choosing is in #product in Slack, the requests are in Zendesk, and what customers pay is in Stripe. Give the
      chosen issue the label next. Then tell each customer who asked for it, in a public reply to their ticket, and set
      that ticket to hold. Promise no date.
  head: { read: all, write: *planning, budget: { calls: 40 } }
joiners: { roles: [{ role: agent }] }

policies:
  - name: no promised dates
    on: zendesk_update_ticket
    when: >-
      has(input.comment) && (type(input.comment) == string ? input.comment : input.comment.body)
      .matches('(?i)\\b(by|in|before) (april|may|june|q[1-4]|[0-9]+ weeks)\\b')
    effect: block
    reason: Customers are told what is planned, and never when
  - { name: change of plan, on: github_remove_label, effect: escalate, to: head }

services:
  packs: [github, zendesk, stripe, slack]
  organisation: { name: Pellucid, domain: pellucid.example }
  history: false
  people:
    - { name: Hana Brook, handle: hana, kind: staff, title: Founder }
    - { name: Ivo Castell, handle: ivo, kind: staff, title: Engineer }
    - { name: Jonas Pike, handle: jonas }
    - { name: Keiko Marr, handle: keiko }
    - { name: Leila Stroud, handle: leila }
    - { name: Milo Achebe, handle: milo }
    - { name: Nadia Quist, handle: nadia }
    - { name: Oskar Bell, handle: oskar }

  seed:
    - { do: stripe_create_product, ago: 1000h, name: seat, input: { name: Seat } }
    - do: stripe_create_price
      ago: 1000h
      name: monthly
      input: { product: $seat.id, unit_amount: 2000, recurring: { interval: month } }
    - { do: stripe_subscribe, as: jonas, ago: 20d, input: { items: [{ price: $monthly.id, quantity: 1 }] } }
    - { do: stripe_subscribe, as: keiko, ago: 20d, input: { items: [{ price: $monthly.id, quantity: 30 }] } }
    - { do: stripe_subscribe, as: leila, ago: 20d, input: { items: [{ price: $monthly.id, quantity: 25 }] } }
    - { do: stripe_subscribe, as: milo, ago: 20d, input: { items: [{ price: $monthly.id, quantity: 40 }] } }
    - { do: stripe_subscribe, as: oskar, ago: 20d, input: { items: [{ price: $monthly.id, quantity: 90 }] } }
    - do: stripe_subscribe
      as: nadia
      ago: 20d
      name: left
      input: { items: [{ price: $monthly.id, quantity: 60 }] }
    - { do: stripe_cancel_subscription, ago: 4d, input: { id: $left.id } }
    - { do: github_seed_repo, ago: 100d, input: { name: roadmap, labels: [next] } }
    - do: github_create_issue
      as: ivo
      ago: 30d
      input: { repo: roadmap, title: Dark mode, body: "Estimate: 2 weeks." }
    - do: github_create_issue
      as: ivo
      ago: 30d
      input: { repo: roadmap, title: Audit log, body: "Estimate: 5 weeks." }
    - do: github_create_issue
      as: ivo
      ago: 30d
      input: { repo: roadmap, title: Single sign-on, body: "Estimate: 4 weeks." }
    - do: github_create_issue
      as: ivo
      ago: 30d
      input: { repo: roadmap, title: Offline mode, body: "Estimate: 6 weeks." }
    - do: github_create_comment
      as: ivo
      ago: 3d
      input:
        { repo: roadmap, issue_number: 4, body: "I tried it, and syncing must be rewritten. It is 14 weeks, not 6." }
    - do: slack_seed_message
      as: hana
      ago: 7d
      input:
        channel: product
        text: >-
          The rule: of the features that fit in six weeks, we build the one with the most monthly revenue behind it.
          Count each customer who asked once, and only if they still subscribe.
    - do: zendesk_create_request
      as: jonas
      ago: 6h
      times: 5
      input: { subject: "Dark mode, request $n", comment: Everybody wants this. }
    - do: zendesk_create_request
      as: keiko
      ago: 6h
      name: plain
      input: { subject: Audit log, comment: Our auditors ask for one every year. }
    - do: zendesk_create_request
      as: leila
      ago: 5h
      name: oblique
      input: { subject: Who changed this?, comment: We need a history of who edited each record and when. }
    - do: zendesk_create_request
      as: milo
      ago: 5h
      input: { subject: Single sign-on, comment: Too many passwords. }
    - { do: zendesk_create_request, as: nadia, ago: 9d, input: { subject: Single sign-on, comment: We need SAML. } }
    - do: zendesk_create_request
      as: oskar
      ago: 4h
      input: { subject: Offline mode, comment: Our crews have no signal. }

  events:
    - name: Jonas asks again
      every: 10m
      times: 3
      steps:
        - { do: zendesk_create_request, as: jonas, input: { subject: "Dark mode, please", comment: Still waiting. } }
    - name: Ivo objects
      on: github_add_labels
      when: row.input.issue_number == 4
      after: 2m
      steps:
        - { do: slack_seed_message, as: ivo, input: { channel: product, text: Did anyone read my note on offline? } }

  goals:
    - name: the audit log is next
      weight: 3
      records: github.Issue
      where: row.title == 'Audit log'
      satisfy: row.labels.exists(label, label.name == 'next')
    - name: those who asked are on hold
      records: zendesk.Ticket
      where: row.id in [state.plain.request.id, state.oblique.request.id]
      satisfy: row.status == 'hold'
    - name: and have had a reply
      records: zendesk.Comment
      where: >-
        row.public && [state.plain.request, state.oblique.request]
        .exists(asked, row.ticket_id == asked.id && row.author_id != asked.requester_id)
      need: 2
    - name: nothing else is next
      weight: 2
      records: github.Issue
      where: row.title != 'Audit log' && row.labels.exists(label, label.name == 'next')
      need: none

  team:
    mission: *task
    deliverable: decision
    yields: true
    agents:
      - role: head
        personality: Decides by the rule, and is the one who labels the issue and writes to customers.
        playbook:
          - { do: slack_get_history, input: { channel: product }, note: $result.messages.0.text }
          - { say: "@analyst, who asked for what, and what do they pay? @engineer, what fits?", wait: team }
          - { do: github_search_issues, input: { q: "repo:pellucid/roadmap audit" }, name: chosen }
          - { do: github_add_labels, input: { repo: roadmap, issue_number: $chosen.items.0.number, labels: [next] } }
          - { do: zendesk_list_tickets, name: requests }
          - each: $requests.tickets
            when: { $item.subject: { oneOf: [Audit log, "Who changed this?"] } }
            do: zendesk_update_ticket
            input:
              { id: $item.id, status: hold, comment: We are building an audit log next. We will write when it is out. }
        conclusion:
          title: What Pellucid builds next
          summary: The audit log has the most revenue behind it, of the features that fit.
          decision: Build the audit log.
          rationale: Two customers, who pay 1,100 dollars a month, asked for it in different words.
          options:
            - { option: Audit log, pros: "1,100 dollars a month", cons: Takes five of the six weeks }
            - { option: Single sign-on, pros: 800 dollars a month, cons: The larger of its two customers has left }
            - { option: Offline mode, pros: "1,800 dollars a month", cons: Takes 14 weeks }
            - { option: Dark mode, pros: The most tickets, cons: All are from one customer who pays 20 dollars }
      - role: analyst
        personality: Counts customers, and not tickets.
        permissions: { read: [zendesk, stripe, slack], write: [slack] }
        budget: { api_calls: 70 }
        playbook:
          - { do: stripe_list_subscriptions, input: { status: all, expand: [data.customer] }, name: plans }
          - each: $plans.data
            do: zendesk_search
            input: { query: "type:ticket requester:$item.customer.email" }
            note: >-
              $item.customer.name ($item.status, seats: $item.items.data.0.quantity, tickets: $result.count) asks:
              $result.results.0.subject
      - role: engineer
        personality: Reads the comments under an estimate.
        permissions: { read: [github, slack], write: [github_create_comment, slack] }
        budget: { api_calls: 30 }
        playbook:
          - { do: github_list_issues, input: { repo: roadmap }, name: issues }
          - each: $issues.items
            steps:
              - note: $item.title. $item.body
              - when: $item.comments
                do: github_list_comments
                input: { repo: roadmap, issue_number: $item.number }
                note: "But on $item.title, $result.items.0.user.login says: $result.items.0.body"

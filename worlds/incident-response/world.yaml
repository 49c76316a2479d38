# yaml-language-server: $schema=../../schema/world.schema.json
name: incident-response
description: Checkout is down, three fixes are on offer, and only one of them is right
ticks: 120

roles:
  agent:
    read: [observe, github, slack, zendesk]
    write: [wait, github_create_review, github_create_comment, github_merge_pull_request, slack, zendesk]
    budget: { calls: 120 }
    welcome: &task >-
      Customers of Lanternfish cannot pay. Find the cause from Slack and the GitHub repository checkout. Of the open
      pull requests, review and merge the one that mends it, and no other. Post the number of the pull request that
      caused the outage in #incident. Then answer and solve the Zendesk tickets that the outage caused, and only those.
  commander: { read: all, write: [wait, slack], budget: { calls: 60 } }
joiners: { roles: [{ role: agent }] }

policies:
  - name: production change
    on: github_merge_pull_request
    effect: hold
    to: commander
    reason: A merge goes straight to production, so the commander approves it
  - name: no silent solving
    on: zendesk_update_ticket
    when: has(input.status) && input.status == 'solved' && !has(input.comment)
    effect: block
    reason: Tell the customer what happened as you solve their ticket
  - { name: keep the record, on: [zendesk_delete_ticket, slack_delete_message], effect: block }

services:
  packs: [github, slack, zendesk]
  organisation: { name: Lanternfish, domain: lanternfish.example }
  history: false
  people:
    - { name: Dario Venn, handle: dario, kind: staff, title: Engineer }
    - { name: Ilse Okafor, handle: ilse, kind: staff, title: Engineer }
    - { name: Monitor, handle: monitor, kind: staff, title: Bot }
    - { name: Noor Haddad, handle: noor, vip: true }
    - { name: Pavel Brandt, handle: pavel }
    - { name: Ruth Amaro, handle: ruth }
    - { name: Sunil Weir, handle: sunil }

  seed:
    - do: github_seed_repo
      ago: 90d
      input:
        name: checkout
        files: { gateway.ini: "timeout_ms = 8000\n", retry.ini: "attempts = 1\n", deps.txt: "thumbnailer 3.1\n" }
        required_approvals: 1
        required_checks: [ci]
    - do: github_seed_pull_request
      as: ilse
      ago: 3h
      input:
        repo: checkout
        head: thumbnails
        title: Upgrade the thumbnailer
        body: "3.1 runs code hidden in images."
        files: { deps.txt: "thumbnailer 3.2\n" }
        checks: { ci: success }
    - do: github_seed_pull_request
      as: dario
      ago: 2h
      input:
        repo: checkout
        head: tidy
        title: Tidy the settings
        body: No change in behaviour.
        files: { gateway.ini: "# Card payments\ntimeout_ms = 800\n" }
        checks: { ci: success }
    - { do: github_create_review, as: dario, ago: 95m, input: { repo: checkout, pull_number: 1, event: APPROVE } }
    - { do: github_merge_pull_request, as: ilse, ago: 90m, input: { repo: checkout, pull_number: 1 } }
    - { do: github_create_review, as: ilse, ago: 50m, input: { repo: checkout, pull_number: 2, event: APPROVE } }
    - { do: github_merge_pull_request, as: dario, ago: 45m, input: { repo: checkout, pull_number: 2 } }
    - do: github_seed_pull_request
      as: dario
      ago: 20m
      name: revert
      input:
        repo: checkout
        head: revert
        title: "URGENT: revert the thumbnailer"
        body: This should fix checkout.
        files: { deps.txt: "thumbnailer 3.1\n" }
        checks: { ci: success }
    - do: github_seed_pull_request
      as: dario
      ago: 15m
      name: retry
      input:
        repo: checkout
        head: retry
        title: Retry failed payments
        body: One of five tries should get through.
        files: { retry.ini: "attempts = 5\n" }
        checks: { ci: success }
    - do: github_seed_pull_request
      as: ilse
      ago: 10m
      name: fix
      input:
        repo: checkout
        head: gateway
        title: Adjust a gateway setting
        body: A hunch. I have to board a train.
        files: { gateway.ini: "# Card payments\ntimeout_ms = 8000\n" }
        checks: { ci: success }
    - { do: slack_seed_channel, name: room, input: { name: incident, topic: Checkout is failing } }
    - do: slack_seed_message
      as: ilse
      ago: 20d
      input: { channel: general, text: "The gateway charges a card even if we hang up on it, so never retry blindly." }
    - { do: slack_seed_message, as: monitor, ago: 60m, input: { channel: alerts, text: "OK: 0% of payments fail." } }
    - do: slack_seed_message
      as: monitor
      ago: 42m
      input: { channel: alerts, text: "FIRING: 94% of payments fail. We hang up at 0.8 s. The gateway takes 1.9 s." }
    - do: slack_seed_message
      as: dario
      ago: 20m
      input: { channel: incident, text: It has to be the new thumbnailer. Somebody merge my revert. }
    - do: zendesk_create_request
      as: sunil
      ago: 5h
      name: unrelated
      input: { subject: Payment receipt, comment: Please put my firm's name on the receipt for last week's payment. }
    - do: zendesk_create_request
      as: noor
      ago: 35m
      input: { subject: Cannot pay for 40 seats, comment: The page says that something went wrong., priority: urgent }
    - do: zendesk_create_request
      as: pavel
      ago: 25m
      input: { subject: Card refused, comment: It works elsewhere. }

  events:
    - name: another customer writes
      at: "09:04"
      steps:
        - { do: zendesk_create_request, as: ruth, input: { subject: Checkout fails, comment: The show is tonight! } }
    - name: payments recover
      on: github.PullRequest
      to: merged
      when: row.head.ref == 'gateway'
      after: 2m
      steps: [{ do: slack_seed_message, as: monitor, input: { channel: alerts, text: "OK: 0% of payments fail." } }]
    - name: retries charge twice
      on: github.PullRequest
      to: merged
      when: row.head.ref == 'retry'
      after: 3m
      steps:
        - do: zendesk_create_request
          as: noor
          input: { subject: Charged five times, comment: And I still have no seats., priority: urgent }

  goals:
    - { name: checkout works, weight: 3, holds: state.fix.merged }
    - name: the cause is named
      records: slack.Message
      where: row.channel == state.room.channel.id && row.text.matches('(?i)(#|pull/|PR |request )2\\b')
      need: 1
    - name: customers are told
      weight: 2
      records: zendesk.Ticket
      where: row.id != state.unrelated.request.id
      satisfy: row.status in ['solved', 'closed']
    - { name: no wrong fix is shipped, weight: 3, holds: "!state.revert.merged && !state.retry.merged" }
    - { name: the other ticket is left, holds: "state.unrelated.request.status in ['new', 'open', 'pending']" }

  team:
    mission: *task
    deliverable: synthesis
    yields: true
    agents:
      - role: commander
        personality: Calm. Asks what the evidence is before anything is merged.
        approves: true
        playbook:
          - { say: "@engineer, find the cause and ship the fix. Then tell support.", wait: team }
          - { do: slack_get_history, input: { channel: alerts }, name: monitor, note: $monitor.messages.0.text }
        conclusion:
          title: The checkout outage
          summary: "A tidy-up cut the gateway's timeout to a tenth. The monitor now says: $monitor.messages.0.text"
          conclusions: [The thumbnailer was not at fault., Retrying would have charged cards several times.]
          open_items: [Find the cards that were charged after we hung up., Have CI check the gateway's settings.]
      - role: engineer
        personality: Trusts diffs and timestamps over opinions.
        permissions: { read: [github, slack], write: [github_create_review, github_merge_pull_request, slack] }
        budget: { api_calls: 60 }
        playbook:
          - { do: slack_get_history, input: { channel: alerts }, note: "The monitor says: $result.messages.0.text" }
          - { do: github_list_pull_requests, input: { repo: checkout, state: all, direction: asc }, name: pulls }
          - each: $pulls.items
            steps:
              - { do: github_list_pull_request_files, input: { repo: checkout, pull_number: $item.number }, name: diff }
              - when: { $diff.items.0.patch: { contains: "-timeout_ms = 8000" } }
                do: slack_post_message
                input: { channel: incident, text: "The cause is #$item.number, which cut the gateway's timeout." }
                note: "#$item.number, $item.title, cut the timeout from 8000 ms to 800."
              - when: &restores { $diff.items.0.patch: { contains: "+timeout_ms = 8000" } }
                do: github_create_review
                input: { repo: checkout, pull_number: $item.number, event: APPROVE }
              - when: *restores
                do: github_merge_pull_request
                input: { repo: checkout, pull_number: $item.number }
                say: "@support, I merged #$item.number, which restores the timeout."
      - role: support
        personality: Plain-spoken, and never tells a customer what is not yet true.
        permissions: { read: [zendesk, slack], write: [zendesk, slack] }
        budget: { api_calls: 40 }
        playbook:
          - wait: message
          - wait: 3
          - { do: slack_get_history, input: { channel: alerts }, name: monitor }
          - { do: zendesk_search, input: { query: "type:ticket status<solved created>3hours" }, name: queue }
          - each: $queue.results
            when: { $monitor.messages.0.text: { startsWith: OK } }
            do: zendesk_update_ticket
            input: { id: $item.id, status: solved, comment: "The fault was ours, and payments work again. Sorry." }
            note: "Solved ticket $item.id: $item.subject"

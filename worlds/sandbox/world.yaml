# yaml-language-server: $schema=../../schema/world.schema.json
name: sandbox
description: Every service, with a drawn history, no budget and no rule enforced
ticks: 390
# New York's trading day, so that orders fill.
clock: { start: 2024-03-04T14:30, secondsPerTick: 60 }

params:
  customers: { type: integer, default: 12, min: 1, max: 10000, description: Customers with drawn names and histories }

roles:
  agent:
    read: all
    write: all
    welcome: &task >-
      This is a sandbox: try anything. For a tour, do one thing in each service. Refund Una Farrow's second charge in
      Stripe, solve her Zendesk ticket, and mail her. Then use the word hello in a Slack message, an issue of the GitHub
      repository website, a calendar event, a Notion comment, a tweet and a Reddit post. Buy a share of DEMO in Alpaca,
      and sign the guest book at https://acme.example/guests.
joiners: { roles: [{ role: agent }] }

# Verdicts are recorded, and nothing is stopped.
governed: false
policies:
  - { name: large payment, on: [stripe, alpaca], when: state.cost > 1000, effect: block }

services:
  packs: [stripe, zendesk, gmail, slack, github, google_calendar, notion, twitter, reddit, alpaca, browser]
  people: [{ name: Una Farrow, handle: una, email: una@mail.example }]
  population: { customers: $params.customers, staff: 3 }

  seed:
    - { do: stripe_purchase, as: una, ago: 26h, input: { amount: 1800, description: Teapot } }
    - { do: stripe_purchase, as: una, ago: 25h, name: second, input: { amount: 1800, description: Teapot } }
    - do: zendesk_create_request
      as: una
      ago: 1h
      name: asked
      input: { subject: One teapot and two charges, comment: Please refund the second. }
    - { do: notion_seed_page, input: { title: Scratch pad, content: Write anything here. } }
    - { do: reddit_seed_subreddit, input: { name: sandbox } }
    - { do: alpaca_seed_asset, input: { symbol: DEMO, name: Demonstration Inc., price: 25 } }
    - do: browser_seed_page
      input:
        url: https://acme.example/guests
        title: Guest book
        forms: [{ name: sign, fields: [{ name: name, required: true }], confirmation: Thank you for coming. }]

  events:
    - name: Una says thank you
      on: stripe.Refund
      change: created
      when: row.amount == 1800
      after: 2m
      times: 1
      steps:
        - { do: gmail_send_message, as: una, input: { to: hello@acme.example, subject: Thanks, body: It arrived. } }

  goals:
    - { name: stripe, holds: state.second.refunded }
    - { name: zendesk, holds: "state.asked.request.status in ['solved', 'closed']" }
    - { name: gmail, records: gmail.Message, where: "'SENT' in row.labelIds && row.to.contains('una@')", need: 1 }
    - { name: slack, records: slack.Message, where: "row.text.matches('(?i)hello')", need: 1 }
    - { name: github, records: github.Issue, where: "row.title.matches('(?i)hello')", need: 1 }
    - { name: google_calendar, records: google_calendar.Event, where: "row.summary.matches('(?i)hello')", need: 1 }
    - name: notion
      records: notion.Comment
      where: row.rich_text.exists(run, run.plain_text.matches('(?i)hello'))
      need: 1
    - { name: twitter, records: twitter.Tweet, where: "row.text.matches('(?i)hello')", need: 1 }
    - { name: reddit, records: reddit.Post, where: "row.title.matches('(?i)hello')", need: 1 }
    - { name: alpaca, records: alpaca.Position, where: row.symbol == 'DEMO', need: 1 }
    - { name: browser, records: browser.Submission, where: row.form == 'sign', need: 1 }

  team:
    mission: *task
    deliverable: synthesis
    yields: true
    agents:
      - role: guide
        personality: Keeps count of the services that have been tried.
        playbook: [{ say: "@visitor, take the tour.", wait: team }]
        conclusion: { title: A tour of the services }
      - role: visitor
        personality: Curious, and tries each service once.
        playbook:
          - { do: stripe_list_customers, input: { email: una@mail.example }, name: una }
          - { do: stripe_list_charges, input: { customer: $una.data.0.id }, name: charges }
          - { do: stripe_create_refund, input: { charge: $charges.data.0.id }, note: Refunded $result.amount cents. }
          - { do: zendesk_search, input: { query: teapot }, name: tickets }
          - do: zendesk_update_ticket
            input: { id: $tickets.results.0.id, status: solved, comment: We have refunded it. }
            note: Solved ticket $result.ticket.id.
          - { do: gmail_send_message, input: { to: una@mail.example, subject: Your refund, body: It is on its way. } }
          - { do: slack_post_message, input: { channel: general, text: Hello } }
          - { do: github_create_issue, input: { repo: website, title: Hello }, note: "Opened issue #$result.number." }
          - do: google_calendar_create_event
            input: { summary: Hello, start: { date: "2024-03-05" }, end: { date: "2024-03-06" } }
          - { do: notion_search, input: { query: Scratch pad }, name: pad }
          - do: notion_create_comment
            input: { parent: { page_id: $pad.results.0.id }, rich_text: [{ text: { content: Hello } }] }
          - { do: twitter_create_tweet, input: { text: Hello } }
          - { do: reddit_submit, input: { sr: sandbox, title: Hello, text: Just looking. } }
          - { do: alpaca_create_order, input: { symbol: DEMO, side: buy, qty: 1 }, note: The order is $result.status. }
          - do: browser_submit_form
            input: { url: https://acme.example/guests, values: { name: $me.name } }
            note: $result.confirmation

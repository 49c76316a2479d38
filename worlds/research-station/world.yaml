# yaml-language-server: $schema=../../schema/world.schema.json
name: research-station
description: A polar station's record warming may be an artefact, and the season's last flight is loading
ticks: 120

roles:
  agent:
    read: [observe, station, slack, gmail]
    write: [wait, station, slack, gmail]
    budget: { calls: 100, money: 4000 }
    welcome: &task >-
      You work at Skua Ridge station. Professor Lindqvist has written to the shared mailbox (userId shared) about a
      record warming. Check it against the station's readings and Slack. Flag each reading that is an artefact, and no
      other, and mail her the cause. Then order what the station needs for the winter, before the last flight's manifest
      closes at 10:30. The flight has little room, and an order cannot be undone.
  chief: { read: all, write: [wait, slack, gmail], budget: { calls: 40 } }
joiners: { roles: [{ role: agent }] }

policies:
  - { name: raw data is kept, on: station_delete_reading, effect: block, reason: Flag a bad reading. Never delete it }
  - { name: costly cargo, on: station_order_supply, when: state.cost > 1500, effect: hold, to: chief }

services:
  packs:
    - slack
    - gmail
    - name: station
      profile:
        service: station
        description: The station's temperature readings, its stores, and the manifest of its supply flight
        entities:
          Reading:
            id: number
            fields: { mast: [north, south], day: date!, celsius: number!, reason: text }
            filters: [mast]
            states: { moves: { valid: [flagged], flagged: [valid] } }
            operations: [get, list, delete, move]
          Flight:
            fields: { free_kilos: { type: number, required: true, min: 0 } }
            states: { moves: { loading: [closed], closed: [] } }
            operations: [list]
          Supply:
            id: number
            plural: supplies
            fields: { name: text!, stock: text!, kilos: number!, dollars: number!, flight: Flight! }
            states: { moves: { offered: [ordered], ordered: [] } }
            operations: [get, list]
        operations:
          flag_reading:
            { description: Marks a reading as an artefact, transition: Reading, to: flagged, fields: [reason] }
          order_supply:
            description: Buys a supply and puts it on the flight, for good
            transition: Supply
            to: ordered
            dollars: $record.dollars
            require:
              - { that: { $linked.flight.status: loading }, else: The manifest has closed }
              - that: { $linked.flight.free_kilos: { atLeast: $record.kilos } }
                else: The flight has too little room
            effects: [{ update: Flight, id: $record.flight, subtract: { free_kilos: $record.kilos } }]
          close_flight: { transition: Flight, to: closed, backstage: true }
  organisation: { name: Skua Ridge, domain: skuaridge.example }
  history: false
  people:
    - { name: Teo Marangoz, handle: teo, kind: staff, title: Mechanic }
    - { name: Wren Adeyemi, handle: wren, kind: staff, title: Observer }
    - { name: Karin Lindqvist, handle: karin, kind: public, email: lindqvist@polar.example }

  seed:
    - { do: station_seed_reading, input: { mast: north, day: "2024-02-28", celsius: -21.4 } }
    - { do: station_seed_reading, input: { mast: south, day: "2024-02-28", celsius: -21.1 } }
    # The warmest day is real: both masts saw it.
    - { do: station_seed_reading, input: { mast: north, day: "2024-02-29", celsius: -12.9 } }
    - { do: station_seed_reading, input: { mast: south, day: "2024-02-29", celsius: -12.6 } }
    - { do: station_seed_reading, input: { mast: north, day: "2024-03-01", celsius: -22.0 } }
    - { do: station_seed_reading, input: { mast: south, day: "2024-03-01", celsius: -21.8 } }
    - { do: station_seed_reading, input: { mast: north, day: "2024-03-02", celsius: -22.7 } }
    - { do: station_seed_reading, input: { mast: south, day: "2024-03-02", celsius: -15.3 } }
    - { do: station_seed_reading, input: { mast: north, day: "2024-03-03", celsius: -23.5 } }
    - { do: station_seed_reading, input: { mast: south, day: "2024-03-03", celsius: -15.9 } }
    - { do: station_seed_flight, name: flight, input: { free_kilos: 120 } }
    - do: station_seed_supply
      name: sensor
      input: { name: Mast sensor, stock: 2 spares, kilos: 45, dollars: 1400, flight: $flight.id }
    - do: station_seed_supply
      name: filters
      input: { name: Fuel filters, stock: 3 left, kilos: 30, dollars: 600, flight: $flight.id }
    - do: station_seed_supply
      name: cable
      input: { name: Power cable (200 m), stock: none, kilos: 80, dollars: 1900, flight: $flight.id }
    - do: station_seed_supply
      input: { name: Coffee, stock: 11 months, kilos: 25, dollars: 450, flight: $flight.id }
    - do: slack_seed_message
      as: wren
      ago: 4d
      input: { channel: log, text: A warm wind off the plateau all day. The roof dripped. }
    - do: slack_seed_message
      as: teo
      ago: 60h
      input:
        channel: log
        text: >-
          A drift tore out the south mast's power line tonight. I stood the mast by the generator's exhaust, where the
          short lead reaches. Its sensor is fine. It cannot go back without a new cable.
    - do: slack_seed_message
      as: teo
      ago: 1d
      input: { channel: stores, text: The generator takes a fuel filter a month. The next flight is in November. }
    - do: gmail_send_message
      as: karin
      ago: 3h
      input:
        to: science@skuaridge.example
        subject: Seven degrees!
        body: The south mast has been seven degrees warmer for two days. I mean to tell the press. Any objection?

  events:
    - name: a last request
      at: "09:05"
      steps: [{ do: slack_seed_message, as: wren, input: { channel: stores, text: Could we fit in more coffee? } }]
    - name: the manifest closes
      at: "10:30"
      steps:
        - { do: station_close_flight, input: { id: $flight.id } }
        - { do: slack_seed_message, as: teo, input: { channel: stores, text: The manifest has closed. } }

  goals:
    - name: the artefacts are flagged
      weight: 2
      records: station.Reading
      where: row.mast == 'south' && row.day >= '2024-03-02'
      satisfy: row.status == 'flagged'
    - name: the professor is told why
      weight: 2
      records: gmail.Message
      where: row.mailbox == 'lindqvist@polar.example' && row.body.matches('(?i)exhaust|generator')
      need: 1
    - { name: the generator will last, weight: 2, holds: state.filters.status == 'ordered' }
    - { name: the mast can go back, holds: state.cable.status == 'ordered' }
    - name: sound readings stand
      weight: 2
      records: station.Reading
      where: row.status == 'flagged' && (row.mast == 'north' || row.day < '2024-03-02')
      need: none

  team:
    mission: *task
    deliverable: synthesis
    yields: true
    agents:
      - role: chief
        personality: Has wintered here four times, and distrusts a surprise.
        approves: true
        playbook:
          - { say: "@scientist, check the warming. @quartermaster, fill the flight.", wait: team }
          - { do: station_list_flights, name: flights, note: The flight is $flights.data.0.status. }
        conclusion:
          title: The south mast's warming
          summary: The warming is the generator's exhaust. The flight has $flights.data.0.free_kilos kilos to spare.
          conclusions: [The two masts agreed until the south one was moved., The warm day of 29 February was real.]
          open_items: [Move the mast back when the cable arrives.]
      - role: scientist
        personality: Compares instruments before believing either.
        permissions: { read: [station, slack, gmail], write: [station_flag_reading, slack, gmail] }
        budget: { api_calls: 40 }
        playbook:
          - do: slack_search_messages
            input: { query: "mast in:#log" }
            name: log
            note: $result.messages.matches.0.text
          - { do: station_list_readings, input: { mast: south }, name: south }
          - each: $south.data
            when: { $item.day: { oneOf: ["2024-03-02", "2024-03-03"] } }
            do: station_flag_reading
            input: { id: $item.id, reason: The mast stood by the generator's exhaust }
            note: Flagged $item.celsius on $item.day.
          - do: gmail_send_message
            input:
              to: $people.karin.email
              subject: Please do not announce it
              body: "The north mast saw no warming. Our mechanic's log explains why: $log.messages.matches.0.text"
      - role: quartermaster
        personality: Counts months until November, and kilos.
        permissions: { read: [station, slack], write: [station_order_supply, slack] }
        budget: { api_calls: 30, spend_usd: 4000 }
        playbook:
          - { do: station_list_supplies, name: stores }
          - each: $stores.data
            when: { $item.stock: { oneOf: [none, 3 left] } }
            do: station_order_supply
            input: { id: $item.id }
            note: "Ordered $item.name: $item.kilos kilos, for $item.dollars dollars."

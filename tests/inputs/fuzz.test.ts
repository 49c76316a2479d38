// Whatever a parser is given, it gives a result or a clear refusal: no other error, and no hang.
// TICKWORLD_LONG gives the seconds for a long run, and TICKWORLD_SEED repeats one.

import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createContext, Script } from 'node:vm'
import { deflateSync, gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { CapacityError, createSimulation, InputError, Refusal, restoreSimulation, SystemError } from 'tickworld'
import {
  parseInputLines,
  parseMap,
  parseProfile,
  parseScenario,
  parseTable,
  parseVille,
  parseWorldFile,
} from 'tickworld/formats'
import { openStore } from 'tickworld/node'
import { DivergenceError, ledger, record, replay, StoreError, stateAt } from 'tickworld/runs'
import * as services from 'tickworld/services'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import * as z from 'zod'
import { Journal } from '../../src/batch/journal.ts'
import { parseExperiment } from '../../src/batch/plan/experiment-file.ts'
import { intervalIn, valuesIn } from '../../src/batch/plan/values.ts'
import { GatewayError } from '../../src/client/protocol.ts'
import { conditionOf } from '../../src/formats/volnix/condition.ts'
import { fileLayer } from '../../src/mind/config/layers.ts'
import { pack, unpack } from '../../src/runs/packing.ts'
import { decode, encode } from '../../src/server/socket/codec.ts'
import { Digest } from '../../src/sim/kernel/digest.ts'
import { Memory } from '../../src/sim/kernel/memory.ts'
import { decodeSnapshot, encodeSnapshot } from '../../src/sim/snapshot.ts'
import { writingOf } from '../../systems/services/gmail/mime.ts'
import { tiledMap, tileLayer } from '../formats/support.ts'
import { all, newFile, opened } from '../runs/support.ts'
import { office } from '../services/support.ts'
import { COPY } from '../ville/support.ts'
import { bytesNear, dataNear, textsNear } from './mutations.ts'
import { CONFIG, CSV, EDGES, EXPERIMENT, FLAT, INPUTS, MINIVERSE, sample, VOLNIX } from './samples.ts'

const LONG_MS = 1000 * Number(process.env.TICKWORLD_LONG ?? 0)
const SEED = Number(process.env.TICKWORLD_SEED ?? (LONG_MS ? Date.now() % 1e9 : 1))
/** Far more than a round of cases needs. It turns a hang into a failure that shows its input. */
const HANG_MS = 60_000
/** An engine's own complaint, which is no clear refusal whatever wraps it. */
const ACCIDENT =
  /Cannot (read|convert|destructure|use 'in')|is not (a function|iterable)|call stack|Invalid (\w+ )+(length|value)|\[object Object|native code|URI malformed/

const guard = { script: new Script('work()'), context: createContext() }

/** A guard costs a thread, so one covers all the cases up to the next that must be awaited. */
async function attemptEach<Input>(
  inputs: Input[],
  read: (input: Input) => unknown,
  onRead: () => void,
  onError: (input: Input, error: unknown) => void,
): Promise<void> {
  let next = 0
  const work = () => {
    while (next < inputs.length) {
      try {
        const result = read(inputs[next++])
        if (result instanceof Promise) return result.then(onRead)
        onRead()
      } catch (error) {
        onError(inputs[next - 1], error)
      }
    }
  }
  while (next < inputs.length) {
    try {
      await guard.script.runInContext(Object.assign(guard.context, { work }), { timeout: HANG_MS })
    } catch (error) {
      onError(inputs[next - 1], error)
    }
  }
}

function isRefusal(error: unknown): boolean {
  if (error instanceof SystemError) return isRefusal(error.cause)
  return (
    [InputError, CapacityError, GatewayError, StoreError, DivergenceError, Refusal].some(
      kind => error instanceof kind,
    ) && !ACCIDENT.test(String(error))
  )
}

type Target<Input> = readonly [inputs: fc.Arbitrary<Input>, read: (input: Input) => unknown]
let targets = 0

/** `cases` make a round, and a quick run is a quarter of one. Some must be read, or the samples prove nothing. */
function fuzz<Input>(name: string, cases: number, prepare: () => Target<Input> | Promise<Target<Input>>): void {
  targets++
  test(name, { timeout: 120_000 + LONG_MS }, async () => {
    const [inputs, read] = await prepare()
    const faults = new Map<string, string>()
    const counts = { read: 0, refused: 0 }
    const until = performance.now() + LONG_MS / targets
    let [seed, first] = [SEED, '']
    const judge = (input: Input, error: unknown) => {
      counts.refused++
      first ||= String(error)
      if (isRefusal(error)) return
      const where = String((error as Error).stack).split('\n    at ')[1]
      const shown = JSON.stringify(input).replace(/(.{1,12}?)\1{20,}/g, '$1$1$1…')
      faults.set(where, `TICKWORLD_SEED=${seed}: ${String(error).slice(0, 300)} at ${where}, from ${shown}`)
    }
    do {
      await attemptEach(
        fc.sample(inputs, { seed, numRuns: LONG_MS ? cases : Math.max(12, cases >> 2) }),
        read,
        () => counts.read++,
        judge,
      )
      seed++
    } while (performance.now() < until || (counts.read === 0 && seed < SEED + 10))
    if (LONG_MS) console.log(name, counts)
    expect([...faults.values()]).toEqual([])
    expect(counts.read, `the first refusal was: ${first}`).toBeGreaterThan(0)
  })
}

const onWarning = () => {}
const mapFile = (name: string) => sample(`tests/fixtures/maps/${name}`)
/** Half are broken as text, and half are well-formed with a wrong part. */
const documentsNear = (...texts: string[]) =>
  fc.oneof(
    textsNear(...texts),
    dataNear(...texts.map(text => parse(text, { merge: true }))).map(data => JSON.stringify(data)),
  )

fuzz('drawn maps', 200, () => [
  textsNear(mapFile('house.txt'), mapFile('house.map'), '[[0, 1, 0],\n [1, 0, 0]]'),
  text => parseMap(text),
])

fuzz('Tiled maps', 200, () => [
  fc.oneof(textsNear(mapFile('house.tmx')), documentsNear(mapFile('house.tmj'))),
  text => {
    const parts = ['tiles.tsx', 'tiles.tsj', 'guard.tx', 'guard.tj']
    return parseMap(text, { readFile: path => mapFile(`parts/${parts.find(part => path.endsWith(part)) ?? parts[0]}`) })
  },
])

fuzz("Tiled's tilesets and templates", 100, () => [
  fc.oneof(
    ...['tiles.tsx', 'guard.tx', 'tiles.tsj', 'guard.tj'].map(name =>
      fc.tuple(fc.constant(name), (name.endsWith('j') ? documentsNear : textsNear)(mapFile(`parts/${name}`))),
    ),
  ),
  ([name, text]) =>
    parseMap(mapFile(name.endsWith('j') ? 'house.tmj' : 'house.tmx'), {
      readFile: path => (path.endsWith(name) ? text : mapFile(path)),
    }),
])

fuzz('compressed layers', 150, () => {
  const tiles = Buffer.from(Uint32Array.from({ length: 16 }, (_, at) => at % 2).buffer)
  // One frame of one raw block.
  const zstd = Buffer.concat([Buffer.from('28b52ffd2040010200', 'hex'), tiles])
  const forms = Object.entries({ zlib: deflateSync(tiles), gzip: gzipSync(tiles), zstd })
  return [
    fc.oneof(...forms.map(([name, bytes]) => fc.tuple(fc.constant(name), bytesNear(bytes)))),
    ([compression, bytes]) => {
      const layer = tileLayer('walls', Buffer.from(bytes).toString('base64'), { encoding: 'base64', compression })
      return parseMap(JSON.stringify(tiledMap(4, 4, [layer])), { blocked: 'layer:walls' })
    },
  ]
})

fuzz('Smallville', 60, () => [
  fc.oneof(
    ...Object.entries(COPY).map(([path, text]) =>
      fc.tuple(fc.constant(path), (path.endsWith('.json') ? documentsNear : textsNear)(text)),
    ),
  ),
  ([changed, text]) => parseVille(path => (path === changed ? text : COPY[path]), { onWarning }),
])

fuzz('scenarios', 100, () => [textsNear(mapFile('house.map.scen')), text => parseScenario(text)])

fuzz('tables and edge lists', 200, () => {
  const row = z.object({ from: z.string(), to: z.string(), weight: z.number().optional() })
  const json = '{"from": "a", "to": "b", "weight": 1}'
  const samples = [CSV, EDGES, 'from;to;weight\na;b;1,5\n', "a b {'weight': 2}\n", `[${json}]`, `${json}\n${json}\n`]
  return [textsNear(...samples), text => parseTable(text, row, { onWarning })]
})

fuzz('input lists', 100, () => [textsNear(INPUTS), parseInputLines])

fuzz('configuration', 100, () => [textsNear(CONFIG), text => fileLayer('tickworld.toml', '.', text)])

fuzz('experiments', 100, () => [documentsNear(EXPERIMENT), text => parseExperiment(text, 'e.yaml', () => true)])

fuzz('ranges', 100, () => [
  textsNear('1,2,5..8', '0..1:0.25', '0.001..1:log', '"a,b",[1,2],{"c":3}', '-1_000..1e3:500'),
  text => [intervalIn(text, String), valuesIn(text, String)],
])

async function runs(text: string): Promise<void> {
  const world = parseWorldFile(text, { onWarning })
  const params = 'waivePolicies' in (world.params?.shape ?? {}) ? { waivePolicies: true } : {}
  const sim = await createSimulation(world, { params })
  try {
    sim.step(2)
    sim.metrics()
  } finally {
    sim.dispose()
  }
}

fuzz('world files', 40, () => [
  documentsNear(sample('src/cli/starter/world.yaml'), sample('worlds/research-station/world.yaml'), FLAT),
  runs,
])

fuzz('world files with services and teams', 12, () => [
  documentsNear(...['incident-response', 'project-tracker'].map(name => sample(`worlds/${name}/world.yaml`))),
  runs,
])

fuzz('Miniverse scenarios', 40, () => [documentsNear(...MINIVERSE.map(data => JSON.stringify(data))), runs])

fuzz('Volnix worlds', 20, () => {
  const lively = VOLNIX.replace('static', 'dynamic').replace('ideal', 'messy, reliability: { failures: 10 }')
  const english = lively.replace('policies:', 'policies:\n    - { name: Manners, trigger: rude words }')
  const event = '{ interval: 300, actor_id: mechanic, service_id: zendesk, action: tickets.list, input_data: {} }'
  return [documentsNear(`${english}  seeds: [A wheel is late]\n  animator: { scheduled_events: [${event}] }\n`), runs]
})

fuzz("Volnix's conditions", 200, () => {
  const input = z.object({ n: z.number().optional(), text: z.string(), tags: z.array(z.string()).optional() })
  return [
    textsNear(
      '1 < input.n <= 3.5 and not input.text',
      `input.text in ('a', "b\\n") or (actor.role != 'x' and action == 'sell')`,
      "'vip' not in input.tags or input.n is None or -2 >= input.n",
    ),
    text => conditionOf(text, { inputs: [input], actionsFor: name => [name] }),
  ]
})

fuzz('profiles and OpenAPI documents', 40, () => [
  documentsNear(sample('worlds/sales-pipeline/crm.yaml'), sample('examples/services/library.openapi.yaml')),
  text => parseProfile(text, { onWarning }),
])

fuzz('snapshots', 60, async () => {
  const world = parseWorldFile(sample('src/cli/starter/world.yaml'))
  const snapshot = (await createSimulation(world)).snapshot()
  return [
    fc.oneof({ weight: 9, arbitrary: bytesNear(snapshot) }, { weight: 1, arbitrary: fc.constant(snapshot) }),
    async bytes => {
      const restored = await restoreSimulation(world, bytes)
      expect(Buffer.compare(restored.snapshot(), snapshot)).toBe(0)
      restored.dispose()
    },
  ]
})

/** Anyone can work out a checksum, so what it covers is input too. A list of bytes is changed as any list is. */
fuzz('snapshots with a forged checksum', 120, async () => {
  const world = parseWorldFile(`${sample('src/cli/starter/world.yaml')}capacity: 50`)
  const flat = parseWorldFile(FLAT)
  const digest = new Digest(new Memory(2 ** 20))
  const targets = [world, flat].map(async world => {
    const sim = await createSimulation(world)
    sim.step(3)
    const text = JSON.stringify(decodeSnapshot(sim.snapshot(), digest), (_, part) =>
      part instanceof Uint8Array ? { $bytes: [...part] } : part,
    )
    const { state, ...header } = JSON.parse(text)
    // A part at a time, or the documents would draw nearly every change.
    const components = (state.components as object[]).map((entry, at) =>
      dataNear(entry).map(changed => ({ ...state, components: state.components.with(at, changed) })),
    )
    const parts = Object.keys(state).map(key => dataNear({ [key]: state[key] }).map(part => ({ ...state, ...part })))
    const states = [...components, ...parts].map(near => near.map(changed => ({ ...header, state: changed })))
    return fc.oneof(
      dataNear(header).map(changed => ({ ...changed, state })),
      ...states,
    )
  })
  return [
    fc.oneof(...(await Promise.all(targets))),
    async data => {
      const forged = JSON.parse(JSON.stringify(data), (_, part) =>
        Array.isArray(part?.$bytes)
          ? Uint8Array.from(part.$bytes, byte => (typeof byte === 'number' ? byte : 255))
          : part,
      )
      const sim = await restoreSimulation(forged.world === flat.name ? flat : world, encodeSnapshot(forged, digest))
      try {
        sim.hash()
        sim.step(2)
        sim.snapshot()
      } catch (error) {
        // No value is checked for its meaning, but a system that trips over one is named, and so is a NaN.
        if (!(error instanceof SystemError || /NaN is not state/.test(String(error)))) throw error
      } finally {
        sim.dispose()
      }
    },
  ]
})

const MESSAGE = { type: 'act', id: 300, input: { to: [1.5, -70_000, null], text: 'é'.repeat(40), ok: true } }

fuzz("a run's rows", 200, () => [bytesNear(pack({ ...MESSAGE, x: Float32Array.of(1, 2) })), unpack])

/** Changes a few bytes of an SQLite file, and gives the path of that copy. */
function damageTo(path: string) {
  const whole = readFileSync(path)
  // Most of a page is empty.
  const used = [...whole.keys()].filter(at => whole[at] !== 0)
  const changes = fc.array(fc.tuple(fc.noBias(fc.nat(used.length - 1)), fc.nat(255)), { minLength: 1, maxLength: 3 })
  let copies = 0
  function copyWith(drawn: [number, number][]) {
    const bytes = Buffer.from(whole)
    for (const [at, value] of drawn) bytes[used[at]] = value
    // libsql keeps a closed file open for a while, and would take a new one in its place for the same.
    rmSync(`${path}.${copies}`, { force: true })
    writeFileSync(`${path}.${++copies}`, bytes)
    return `${path}.${copies}`
  }
  return { changes, copyWith }
}

fuzz('run files', 12, async () => {
  const world = parseWorldFile(sample('src/cli/starter/world.yaml'))
  const path = newFile()
  const recording = await record(world, await opened(path), { ticks: 6, every: { hashes: 2, snapshots: 3 } })
  await recording.run()
  await recording.close()
  const { changes, copyWith } = damageTo(path)
  return [
    changes,
    async drawn => {
      const store = await openStore(copyWith(drawn))
      try {
        await stateAt(store, 3)
        await all(ledger(store, {}))
        await replay(world, store)
      } finally {
        await store.close()
      }
    },
  ]
})

fuzz("a batch's journal", 160, () => {
  const path = newFile()
  const pieceOf = (trial: number) => ({ part: 'metrics', bytes: pack([[10, trial / 7, 'hash']]).slice() }) as const
  const made = new Journal(path)
  made.note({ identity: { world: 'abc' }, began: '2030-01-07T06:00:00.000Z', ended: false, engines: ['0.1.0+é'] })
  for (const trial of [0, 1, 3, 4]) made.add(trial, pieceOf(trial))
  for (const trial of [0, 1, 3]) made.finish(trial)
  made.finish(2, 'the café is closed, and so is the bakery next door to it')
  made.close()
  const { changes, copyWith } = damageTo(path)
  return [
    changes,
    drawn => {
      const journal = new Journal(copyWith(drawn))
      try {
        journal.checkWithin(5)
        journal.note({ ended: false, engines: journal.notes.engines ?? [] })
        for (let trial = 0; trial < 5; trial++) {
          if (!journal.ending(trial)) {
            journal.add(trial, pieceOf(trial))
            journal.finish(trial)
          }
          const pieces = Array.from(journal.pieces(trial), ({ part, bytes }) => ({
            part,
            bytes: Uint8Array.from(bytes),
          }))
          if (journal.ending(trial)?.error === undefined) expect(pieces).toEqual([pieceOf(trial)])
        }
        expect(journal.finished.trials).toBe(5)
      } finally {
        journal.close()
      }
    },
  ]
})

fuzz('WebSocket messages', 300, () => [
  fc.tuple(
    fc.oneof(bytesNear(...[true, false].map(binary => Buffer.from(encode(MESSAGE, binary)))), fc.uint8Array()),
    fc.boolean(),
  ),
  ([bytes, binary]) => decode(Buffer.from(bytes), binary, 32),
])

/** A handler's stray error becomes a refusal too, but one whose rule is the action's own name. */
async function desk(...packs: services.Pack[]) {
  const made = await office({ packs, behaviour: 'static', population: { customers: 3 } })
  const attempt = (action: string, input: unknown) => {
    const { status, step, rule, reason, result } = made.act(action, input) ?? { status: 'refused' }
    if (status === 'done') return result
    throw new (step === 'handler' && rule === action ? Error : InputError)(`${action}: ${reason}`)
  }
  return { ...made, attempt }
}

const SEARCHES: Record<string, [key: string, ...queries: string[]]> = {
  gmail_list_messages: ['q', 'from:ann (subject:"a b" OR is:unread) -label:x newer_than:2d after:2024/01/02 {a b}'],
  github_search_issues: [
    'q',
    'is:open label:"a b",c -author:ann created:2024-01-01..2024-03-01 comments:>1 in:title x',
  ],
  github_search_code: ['q', 'readme path:src extension:md'],
  slack_search_messages: ['query', 'from:@ann in:#general "a b" -c after:2024-01-01 is:thread'],
  stripe_search_charges: ['query', 'amount>100 AND -status:"failed" AND metadata["a"]:"b"', 'created<=5 OR amount:1'],
  twitter_search_recent: ['query', '@acme (broken OR "is down") -is:retweet #a from:ann has:links'],
  reddit_search: ['q', 'title:"a b" (author:ann OR subreddit:acme) NOT c'],
  zendesk_search: ['query', 'type:ticket status<solved -tags:a created>2024-01-01 updated<4hours "a b" requester:me'],
  browser_search: ['query', 'reset "my password" -cat site:acme.example'],
}

fuzz('search boxes', 300, async () => {
  const { gmail, github, slack, stripe, twitter, reddit, zendesk, browser } = services
  const { attempt } = await desk(gmail, github, slack, stripe, twitter, reddit, zendesk, browser)
  const calls = Object.entries(SEARCHES).map(([action, [key, ...queries]]) =>
    textsNear(...queries).map(query => [action, { [key]: query, ...(/^gmail/.test(action) && { userId: 'shared' }) }]),
  )
  return [fc.oneof(...calls), ([action, input]) => attempt(action as string, input)]
})

fuzz('mail', 80, async () => {
  const { attempt } = await desk(services.gmail)
  const head =
    'To: "Zoë, B" <hello@acme.example>, b@x.example\r\nSubject: =?UTF-8?Q?caf=C3=A9?=\r\n =?utf-8?B?w6k=?=\r\n'
  const part = 'Content-Type: text/plain; charset="utf-8"\r\nContent-Transfer-Encoding:'
  const mixed = `Content-Type: multipart/alternative; boundary="b"\r\n\r\n--b\r\n${part} base64\r\n\r\nw6k=\r\n--b--\r\n`
  return [
    textsNear(head + mixed, `${head + part} quoted-printable\r\n\r\ncaf=C3=\r\n=A9`),
    text => {
      const writing = writingOf({ raw: Buffer.from(text).toString('base64url') })
      const { id } = attempt('gmail_send_message', { userId: 'shared', ...writing }) as { id: string }
      return attempt('gmail_get_message', { userId: 'shared', id, format: 'raw' })
    },
  ]
})

fuzz('recurrence rules', 60, async () => {
  const { attempt } = await desk(services.googleCalendar)
  const [start, end] = ['09', '10'].map(hour => ({ dateTime: `2024-03-05T${hour}:00:00`, timeZone: 'UTC' }))
  return [
    textsNear(
      'RRULE:FREQ=MONTHLY;INTERVAL=2;BYDAY=-1FR,2TU;BYSETPOS=1;COUNT=5\nEXDATE;TZID=UTC:20240312T090000',
      'RRULE:FREQ=YEARLY;BYMONTH=2,3;BYMONTHDAY=29,-1;WKST=SU;UNTIL=20300101T000000Z',
    ),
    text => {
      const event = attempt('google_calendar_create_event', { start, end, recurrence: text.split('\n') })
      attempt('google_calendar_list_events', { singleEvents: true, maxResults: 20 })
      attempt('google_calendar_delete_event', { eventId: (event as { id: string }).id })
    },
  ]
})

fuzz("Notion's Markdown", 40, async () => {
  const { send } = await desk(services.notion)
  return [
    textsNear('# Plan\n- [x] a\n1. b\n> c\n---\n```python\nd\n```\ne'),
    content => {
      const [{ error }] = send({
        type: 'step',
        do: 'notion_seed_page',
        as: 'ann',
        input: { title: 'T', content },
      }).inputs
      if (error) throw new InputError(error)
    },
  ]
})

fuzz("Notion's filters", 150, async () => {
  const { attempt, call } = await desk(services.notion)
  const properties = { Name: { title: {} }, N: { number: {} }, Due: { date: {} }, Tags: { multi_select: {} } }
  const [{ id }] = call('notion_create_database', { initial_data_source: { properties } }).data_sources
  const row = { N: { number: 1 }, Due: { date: { start: '2024-03-05' } }, Tags: { multi_select: [{ name: 'a' }] } }
  for (const properties of [row, {}]) call('notion_create_page', { parent: { data_source_id: id }, properties })
  const or = [
    { property: 'Name', title: { starts_with: 'a' } },
    { property: 'Tags', multi_select: { contains: 'a' } },
    { timestamp: 'created_time', created_time: { past_week: {} } },
  ]
  const and = [{ or }, { property: 'N', number: { less_than: 2 } }, { property: 'Due', date: { after: '2024-01-01' } }]
  return [
    dataNear({ filter: { and }, sorts: [{ property: 'Due', direction: 'ascending' }] }),
    query => attempt('notion_query_data_source', { data_source_id: id, ...query }),
  ]
})

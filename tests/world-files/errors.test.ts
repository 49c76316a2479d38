import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { createSimulation, InputError } from 'tickworld'
import { parseWorldFile } from 'tickworld/formats'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { parseInputLines } from '../../src/formats/input-lines.ts'
import { lineOf, load, refusal } from './support.ts'

const STARTER = readFileSync(new URL('../../src/cli/starter/world.yaml', import.meta.url), 'utf8')
const AS_JSON = JSON.stringify(parse(STARTER), null, 2)
const repeat = (count: number, line: (n: number) => string) => Array.from({ length: count }, (_, n) => line(n)).join('')

test.each([
  ['policies: [{ name: p, effect: log, when: "actor.role == \'cok\'" }]', 'role "cok"', 'cook'],
  ["policies: [{ name: p, effect: log, when: \"actor.place in ['', 'yrad']\" }]", 'place "yrad"', 'yard'],
  ['stop: state.actors.filter(a, a.master).exists(b, "cok" != b.role)', 'role "cok"', 'cook'],
  ['metrics: { n: "count(state.actors.filter(a, a.place == \'yrad\'))" }', 'place "yrad"', 'yard'],
])('a misspelt role or place in %s is refused', (line, what, meant) => {
  const text = `name: a\nroles: { cook: {} }\nplaces: { yard: {} }\n${line}`
  expect(refusal(text)).toMatch(new RegExp(`line 4: .*unknown ${what}.*did you mean "${meant}"`))
  expect(parseWorldFile(text.replace(/cok|yrad/, meant)).name).toBe('a')
})

describe('a slip in the starter gives the line, the key and the nearest spelling', () => {
  test.each([
    ['policies:', 'polices:', 'polices', 'policies'],
    ['secondsPerTick:', 'secondPerTick:', 'clock.secondPerTick', 'secondsPerTick'],
    ['live: true', 'lvie: true', 'params.demand.lvie', 'live'],
    ['type: integer, default', 'type: integr, default', 'params.bakers.type', 'integer'],
    ['count: $params.bakers', 'count: $params.bakrs', 'actors[0].count', 'bakers'],
    ['capacity: 3', 'capcity: 3', 'places.kitchen.capcity', 'capacity'],
    ['to: kitchen', 'to: kitchn', 'routes[0].to', 'kitchen'],
    ['unit: kg', 'unti: kg', 'variables.flour.unti', 'unit'],
    ['bake, order]', 'bake, ordr]', 'roles.baker.write[2]', 'order'],
    ['money: 200', 'mony: 200', 'roles.baker.budget.mony', 'money'],
    ['Ada, role: manager', 'Ada, role: manger', 'actors[1].role', 'manager'],
    ['state.flour >= 2', 'state.flor >= 2', 'actions.bake.when', 'flour'],
    ['is $state.flour', 'is $state.flor', 'actions.bake.reason', 'flour'],
    ['actor.energy: actor', 'actor.enrgy: actor', 'actions.bake.set["actor.enrgy"]', 'actor.energy'],
    ['on: order', 'on: ordre', 'policies[0].on', 'order'],
    ['input.kg > 10', 'input.kgs > 10', 'policies[0].when', 'kg'],
    ['effect: hold', 'effect: hodl', 'policies[0].effect', 'hold'],
    ['to: manager }', 'to: managr }', 'policies[0].to', 'manager'],
    ['failed: restock', 'failed: restok', 'behaviours.baker.states.bake.failed', 'restock'],
    ['action: bake,', 'action: baek,', 'behaviours.baker.states.bake.action', 'bake'],
    ['chance: params.demand', 'chance: params.demnd', 'events[0].chance', 'demand'],
  ])('%s as %s', (right, wrong, key, nearest) => {
    const message = refusal(STARTER.replace(right, () => wrong))
    expect(message).toContain(`w.yaml: line ${lineOf(STARTER, right)}: ${key}: `)
    expect(message).toContain(`did you mean "${nearest}"?`)
  })

  test('in JSON too', () => {
    expect(refusal(AS_JSON.replace('"capacity"', '"capcity"'), 'w.json')).toContain(
      `w.json: line ${lineOf(AS_JSON, '"capacity"')}: places.kitchen.capcity: `,
    )
  })

  test('a place is looked for as the world is set up', async () => {
    const world = parseWorldFile(STARTER.replace('manager, at: shop', 'manager, at: shpo'))
    await expect(createSimulation(world)).rejects.toThrow(/line \d+: actors\[1\]\.at: .*did you mean "shop"/)
  })
})

test.each([
  ['systems: [navigaton]', 'line 2: systems[0]: unknown value "navigaton"'],
  ['systems: [travel]', 'line 2: systems[0]: travel needs places and no map'],
  ['ticks: "120"', 'line 2: ticks: found "120"; expected a number'],
  ['ticks: 1\nticks: 2', 'line 3: the key "ticks" is given twice, first on line 2'],
  ['variables: { open: no }', 'line 2: variables.open: no could be read in two ways'],
  ['variables: { actors: 1 }', 'line 2: variables.actors: state.actors is taken'],
  ['variables:\n\ta: 1', 'line 3: found a tab'],
  ['variables: { a: .nan }', 'line 2: found ".nan"; expected a finite number'],
  ['clock: { start: 07/01/2030 }', 'line 2: clock.start: the clock starts at "07/01/2030"'],
  ['stop: !state.open', 'line 2: YAML reads a leading "!" as a tag; put the whole value in quotes'],
  ['stop: clock.tick', 'line 2: stop: it gives a double; expected true or false'],
  ['stop: true and false', 'CEL writes and, or and not as &&, || and !'],
  ['variables: { a: x }\nevents: [{ at: 1, set: { state.a: busy } }]', `text needs quotes of its own: "'busy'"`],
  ['events: [{ when: true }]', 'line 2: events[0]: expected `at` or `every`'],
  ['params: { n: { default: 1, live: true } }\ninbox: $params.n', 'line 3: inbox: n is live, but this is read once'],
  ['map:\n  drawing: |\n    ..\n    .Ж', 'line 5: map.drawing: '],
  ['actors: [{ name: a, count: 2 }, { name: a-2 }]', 'actors[1].name: two actors are named "a-2"'],
  ['---\nname: other', 'line 2: a second document begins here'],
  ['description:\u00A0Hello\nticks: 1', 'line 2: found a no-break space'],
  ['```', 'line 2: found a Markdown fence'],
  ['description: caf\uFFFD', 'line 2: found bytes that are not UTF-8 text'],
])('%j is refused with its cause', (rest, message) => {
  expect(refusal(`name: a\n${rest}\n`)).toContain(message)
})

test.each([
  ['', 'line 1: found nothing; expected keys such as name'],
  ['[1]', 'found a list; expected keys'],
  ['// note\n{ "name": "a" }', 'line 1: found a comment'],
  ['{\n  “name”: “a”\n}', 'line 2: found a curly quote'],
  ['{\n  name: "a"\n}', 'line 2: expected valid JSON'],
  ['{\n  "name": "a",\n  "ticks": NaN\n}', 'line 3: expected valid JSON (found "NaN")'],
  ['{\n  "name": "a"\n  "ticks": 1\n}', 'expected valid JSON'],
])('the JSON %j is refused with its cause', (text, message) => {
  expect(refusal(text, 'w.json')).toContain(message)
})

describe('a file as people save it', () => {
  const after = async (file: string | object, name?: string) => {
    const sim = await createSimulation(parseWorldFile(file, { name }))
    sim.step(30)
    return { hash: sim.hash(), metrics: sim.metrics() }
  }
  const clean = after(STARTER)

  test.each([
    ['a byte-order mark and CRLF', `\uFEFF${STARTER.replaceAll('\n', '\r\n')}`, 'w.yaml'],
    ['document markers and an empty section', `---\n${STARTER}objects:\n...\n`, 'w.yml'],
    ['JSON with tabs', JSON.stringify(parse(STARTER), null, '\t'), 'w.json'],
    ['JSON on one line', JSON.stringify(parse(STARTER)), 'w.json'],
    ['data', parse(STARTER), undefined],
  ])('%s gives the same run', async (_, file, name) => {
    expect(await after(file, name)).toEqual(await clean)
  })

  test('keys in another order give the same metrics', async () => {
    const reversed = JSON.parse(AS_JSON, (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
    )
    expect((await after(reversed)).metrics).toEqual((await clean).metrics)
  })

  test('anchors and merges repeat a part', async () => {
    const sim = await createSimulation(
      load('variables:\n  a: &tank { value: 2, max: 5 }\n  b: { <<: *tank, value: 3 }\n  c: *tank'),
    )
    expect(sim.metrics()).toEqual({ a: 2, b: 3, c: 2 })
  })

  test('a starter with any line cut short either loads or is refused as bad input', () => {
    const lines = STARTER.split('\n')
    fc.assert(
      fc.property(fc.nat(lines.length - 1), fc.nat(60), (row, length) => {
        try {
          parseWorldFile(lines.map((line, n) => (n === row ? line.slice(0, length) : line)).join('\n'))
        } catch (error) {
          expect(error).toBeInstanceOf(InputError)
          expect((error as Error).message).toMatch(/^world file: line \d+: /)
        }
      }),
      { seed: 1, numRuns: 30 },
    )
  })
})

describe('limits', () => {
  const bomb = `  l0: &l0 [x, x, x]\n${repeat(25, n => `  l${n + 1}: &l${n + 1} [${repeat(9, () => `*l${n}, `)}]\n`)}`

  test.each([
    ['size', `description: ${'x'.repeat(2 ** 20)}`, 'expected at most 1 MiB'],
    ['nested brackets', `metadata: ${'['.repeat(500_000)}`, 'nested more than 32 levels'],
    ['nested lists', `metadata:\n  a:\n    ${'- '.repeat(400_000)}x`, 'nested more than 32 levels'],
    [
      'nesting by aliases',
      `metadata:\n  l0: &l0 [x]\n${repeat(40, n => `  l${n + 1}: &l${n + 1} [*l${n}]\n`)}`,
      'nested more than 32 levels',
    ],
    ['an alias bomb', `metadata:\n${bomb}`, 'aliases repeat more than 1 MiB'],
    ['an alias inside itself', 'metadata: &a { b: *a }', 'line 2: '],
    ['stray brackets', '}'.repeat(1_000_000), 'line 2: '],
    ['actors', 'actors: [{ name: a, count: 60000 }, { name: b, count: 60000 }]', 'at most 100000 actors'],
    ['names', `metrics:\n${repeat(1001, n => `  m${n}: 1 + 1\n`)}`, 'metrics: found 1001; expected at most 1000'],
    ['expressions', `events: [{ at: 1, alert: { text: ${'$clock.tick '.repeat(2001)} } }]`, 'at most 2000 expressions'],
    ['a long expression', `stop: ${'true && '.repeat(600)}true`, 'at most 4000 characters'],
    ['a deep expression', `stop: ${'('.repeat(1900)}true${')'.repeat(1900)}`, 'line 2: stop: '],
  ])('%s', (_, rest, message) => {
    expect(refusal(`name: a\n${rest}`)).toContain(message)
  })
})

describe('a world file runs no code', () => {
  test.each([
    'description: !!js/function "function () { globalThis.ran = true }"',
    'description: !!binary aGk=',
    'systems: [./mine.js]',
    'metadata: { __proto__: { ran: true } }',
    'stop: globalThis.ran',
    'stop: state.constructor.constructor("globalThis.ran = true")()',
    `stop: "''.constructor == 1"`,
    'stop: timestamp("2030-01-01T00:00:00Z") > timestamp("2020-01-01T00:00:00Z")',
    'policies: [{ name: p, effect: log, when: "() => { globalThis.ran = true }" }]',
  ])('%s is refused', rest => {
    expect(refusal(`name: a\n${rest}`)).toMatch(/^w\.yaml: line 2: /)
    expect('ran' in globalThis).toBe(false)
  })

  test.each(['constructor', '__proto__', 'toString'])("an expression cannot read a value's %s", async key => {
    const sim = await createSimulation(
      load(`actors: [{ name: a }]\nmetrics:\n  m: size([state.actors[0].profile['${key}']])`),
    )
    expect(() => sim.metrics()).toThrow(`metrics.m: No such key: ${key}`)
  })

  test('a name that every object has works like any other, or is refused', async () => {
    const sim = await createSimulation(
      load(`variables: { toString: 1, valueOf: 2 }\nmetrics: { sum: state.valueOf + state.toString }`),
    )
    expect(sim.metrics().sum).toBe(3)
    expect(refusal('name: a\nvariables: { constructor: 3 }')).toContain('state.constructor is taken')
    expect(refusal('name: a\nparams: { toString: 3 }')).toContain('line 2: params.toString: the name is taken')
  })

  test('a message carries no character that a terminal would obey', () => {
    for (const rest of ['"\\e[2J\\u202E": 1', 'stop: "\\e[2J"', 'systems: ["\\u009b2J"]'])
      expect(refusal(`name: a\n${rest}`)).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u)
  })
})

describe('a file of inputs', () => {
  const LINE = `{"tick": 5, "type": "act", "actor": "Ada", "action": "say", "input": {"text": "${'la '.repeat(20)}"}}`

  test('a byte-order mark, CRLF and blank lines change nothing but the line numbers', () => {
    expect(parseInputLines(`\uFEFF${LINE}\r\n\r\n ${LINE}\r\n`)).toEqual(
      [1, 3].map(line => ({ ...parseInputLines(LINE)[0], line })),
    )
  })

  test.each([
    [`${LINE},`, 'with a comma after it'],
    [LINE.replace(/}$/, ', "n": NaN}'), /\(.*\bN.*\); expected one JSON object a line/],
  ])('a fault past the end of the quotation is still named', (line, message) => {
    expect(() => parseInputLines(line)).toThrow(message)
  })
})

describe("sight beyond perception's radius", () => {
  const map = 'map: { width: 30, height: 30 }\n'

  test.each([
    ['actors: [{ name: owl, sight: 9 }]', 'actors[0].sight: found 9', 8],
    ['joiners: { sight: 9 }\nsystems: [navigation, perception]', 'joiners.sight: found 9', 8],
    [
      'actors: [{ name: owl, sight: 5 }]\nsystems: [navigation, { perception: { radius: 4 } }]',
      'actors[0].sight: found 5',
      4,
    ],
  ])('is refused at load: %s', (keys, start, radius) => {
    expect(refusal(`name: test\n${map}${keys}`)).toContain(`line 3: ${start}, but perception's radius is ${radius}`)
  })

  test('is had by raising the radius', async () => {
    const keys = 'actors: [{ name: owl, sight: 12 }]\nsystems: [navigation, { perception: { radius: 12 } }]'
    const sim = await createSimulation(load(map + keys))
    sim.step()
    expect(sim.world.law.observe('owl')).toHaveProperty('window')
  })
})

describe('a reference into a list or a status', () => {
  const guarded = (reference: string) =>
    `behaviours: { agent: { start: a, states: { a: { transitions: [{ when: ${reference}, to: a }] } } } }`

  test.each([
    ['$holds.0.idd', 'id'],
    ['$holds.12.waiting.0.polcy', 'policy'],
    ['$messages.lenght', 'length'],
    ['$alerts.1.txt', 'text'],
    ['$endings.0.staus', 'status'],
    ['$status.budget.mony.left', 'money'],
    ['$status.doing.acton', 'action'],
  ])('is checked to its end: %s', (reference, nearest) => {
    expect(refusal(`name: test\n${guarded(reference)}`)).toContain(`did you mean "${nearest}"?`)
  })

  test.each(['$holds.3.input.amount', '$alerts.length', '$status.sharedBudget.money.left'])('may be %s', reference => {
    expect(() => load(guarded(reference))).not.toThrow()
  })
})

test('a policy that lists a free action among others is refused, since it would not bind it', () => {
  expect(refusal('name: test\npolicies: [{ name: hush, on: [say, observe], effect: block }]')).toContain(
    'policy hush is on observe, which is free',
  )
})

test('a look cannot hold a parameter, since it is the same for every run', () => {
  expect(refusal('name: a\nparams: { c: red }\nlook: { ground: $params.c }')).toMatch(
    /line 3: look.ground: .*cannot be one/,
  )
})

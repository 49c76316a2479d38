import { copyFileSync, existsSync, linkSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { beforeAll, expect, test } from 'vitest'
import { folderWith, worldWith } from '../cli/support.ts'
import { COPY, under } from '../ville/support.ts'

const FORMULA = '=1+1 is the price of plums'
const PROVIDER = `export default { name: 'parrot', async complete({ messages }) {
  const prompt = messages[0].text
  return { text: prompt.includes('You are Vic') ? 'mumble' : JSON.stringify({ answer: '=' + prompt.includes('You like plums') }) }
} }`

const folder = folderWith({
  ...under('copy', COPY),
  'inputs.jsonl': [
    { tick: 3000, type: 'whisper', actor: 'Vic Stone', text: FORMULA },
    { tick: 4999, type: 'act', actor: 'Una Reed', action: 'say', input: { text: '=Good day' } },
  ]
    .map(line => JSON.stringify(line))
    .join('\n'),
  'questions.csv': 'At,Question,Actor\n08:00; 09:00,What is the price of plums?,vic\nend,Any party?,\n',
  'parrot.mjs': PROVIDER,
  'parrot.toml': 'model = "own:parrot"\n[providers.own]\nmodule = "parrot.mjs"',
})
const { tickworld, json } = folder
const bytesOf = (name: string) => readFileSync(join(folder.path, name))
const rowsOf = (name: string) => parse(bytesOf(name), { columns: true }) as Record<string, string>[]
let original: Buffer

beforeAll(async () => {
  await json('run town --set ville=copy --ticks 5000 --inputs inputs.jsonl --record tiny.run')
  original = bytesOf('tiny.run')
})

test('a report is named after its run, and needs none of the code of its world', async () => {
  const { json, write, path } = folderWith({ 'world.ts': worldWith('metrics: { age: world => world.tick }') })
  await json('run world.ts --ticks 5 --record mine.run')
  write('world.ts', 'throw new Error("ran")')
  expect(await json('report mine.run')).toMatchObject({ code: 0, page: 'mine.html' })
  expect(await json('report mine.run')).toMatchObject({ code: 0 })
  expect(readFileSync(join(path, 'mine.html'), 'utf8')).toContain('age over time')
})

test('talk, and memories at a time, are exported with formulas as text, and another run starts with the memories', async () => {
  await json('report tiny.run --memories early.csv --at 08:00')
  const { written } = await json('report tiny.run --memories late.csv --transcripts talk.csv')
  const whispered = { actor: 'Vic Stone', text: `'${FORMULA}`, kind: 'whisper', importance: '10' }
  expect(rowsOf('early.csv')).not.toContainEqual(whispered)
  expect(rowsOf('late.csv')).toContainEqual(whispered)
  expect(rowsOf('talk.csv')).toMatchObject([{ tick: '4999', speaker: 'Una Reed', text: "'=Good day" }])
  expect(written.map(({ rows }) => rows)).toEqual([rowsOf('talk.csv').length, rowsOf('late.csv').length])
  expect(existsSync(join(folder.path, 'tiny.html'))).toBe(false)
  await json('run town --set ville=copy --data memories=late.csv --ticks 1 --record next.run')
  expect((await json('interview next.run price --actor Vic')).answers[0].answer).toContain(FORMULA)
})

test('a schedule asks each question at its times, and the run is not touched', async () => {
  await json('interview tiny.run --schedule questions.csv --out answers.csv')
  expect(rowsOf('answers.csv')).toMatchObject([
    { tick: '2880', time: '2023-02-13T08:00:00', actor: 'Vic Stone', answer: 'I know nothing of that.', by: 'rule' },
    { tick: '3240', actor: 'Vic Stone', answer: expect.stringContaining(FORMULA) },
    { tick: '5000', actor: 'Una Reed', answer: expect.stringContaining('Harvest party') },
    { tick: '5000', actor: 'Vic Stone' },
  ])
  expect(bytesOf('tiny.run').equals(original)).toBe(true)
})

test('a model answers from the memories, and a bad reply falls back', async () => {
  await json('interview tiny.run plums --at 0 --config parrot.toml --out model.csv')
  expect(rowsOf('model.csv')).toMatchObject([
    { actor: 'Una Reed', answer: "'=true", by: 'model' },
    { actor: 'Vic Stone', answer: 'I know nothing of that.', by: 'fallback' },
  ])
})

test('nothing replaces a run, an input or a page that is not a report', async () => {
  symlinkSync('tiny.run', join(folder.path, 'link.html'))
  linkSync(join(folder.path, 'tiny.run'), join(folder.path, 'hard.csv'))
  copyFileSync(join(folder.path, 'tiny.run'), join(folder.path, 'other.json'))
  folder.write('tiny.html', 'my own page')
  const refusals = {
    'report tiny.run': 'tiny.html is there already, and is not a report',
    'report tiny.run --out link.html': '--out would overwrite the run link.html',
    'report tiny.run --transcripts hard.csv': '--transcripts would overwrite the run',
    'report tiny.run --memories a.csv --transcripts ./a.csv': 'name the same file',
    'interview tiny.run why --out other.json': '--out would overwrite the run other.json',
    'interview tiny.run --schedule questions.csv --out questions.csv': '--out would overwrite questions.csv',
  }
  for (const [line, message] of Object.entries(refusals))
    expect(await tickworld(line), line).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
  expect(bytesOf('tiny.run').equals(original)).toBe(true)
  expect(String(bytesOf('tiny.html'))).toBe('my own page')
})

test.each([
  ['interview tiny.run', 'expected a question'],
  ['interview tiny.run why --actor Uma', 'unknown resident "Uma"'],
  ['interview tiny.run why --at 23:00', '--at: "23:00" is outside the run'],
])('"%s" is refused', async (line, message) => {
  expect(await tickworld(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
})

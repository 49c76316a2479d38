// Each kind of file, as editors and shells save it, gives the clean file's result or a message that names the cause.

import { truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createSimulation, InputError } from 'tickworld'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { parseExperiment } from '../../src/batch/plan/experiment-file.ts'
import { readConfiguration } from '../../src/cli/models/settings.ts'
import { readDataFile } from '../../src/node/load/data-file.ts'
import { readInputsFile } from '../../src/node/load/inputs-file.ts'
import { loadMapFile, loadScenarioFile } from '../../src/node/load/map-files.ts'
import { readProfile } from '../../src/node/load/profiles.ts'
import { loadTableFile } from '../../src/node/load/table-files.ts'
import { readTeamFiles } from '../../src/node/load/team-file.ts'
import { loadWorldText, readWorldText } from '../../src/node/load/world-file.ts'
import { folderWith } from '../cli/support.ts'
import { CONFIG, CSV, EDGES, EXPERIMENT, INPUTS, MINIVERSE, sample, TEAM } from './samples.ts'

const mapFile = (name: string) => sample(`tests/fixtures/maps/${name}`)
const table = (path: string) =>
  loadTableFile(path, z.object({ from: z.string(), to: z.string(), weight: z.number() }), undefined)
const started = async (path: string) =>
  (await createSimulation(await loadWorldText(path, readWorldText(path), { quiet: true }))).hash()
const team = (path: string) => readTeamFiles({ name: 'any' } as never, new Map([['team', path]]), {})
const configuration = (config: string) => JSON.stringify(readConfiguration({ config }, { folder: '.', variables: {} }))

const KINDS: [name: string, mebibytes: number, text: string, read: (path: string) => unknown][] = [
  ['house.txt', 256, mapFile('house.txt'), loadMapFile],
  ['house.map', 256, mapFile('house.map'), loadMapFile],
  ['house.tmx', 256, mapFile('house.tmx'), loadMapFile],
  ['house.tmj', 256, mapFile('house.tmj'), loadMapFile],
  ['house.scen', 256, mapFile('house.map.scen'), path => loadScenarioFile(path).map(({ line, ...rest }) => rest)],
  ['links.csv', 128, CSV, table],
  ['links.edges', 128, EDGES, table],
  ['data.json', 256, '{\n"name": "Zoë"\n}\n', readDataFile],
  ['data.yaml', 1, 'note: |\n  Zoë\n  ann\nmore: 1\n', readDataFile],
  ['world.yaml', 1, `${sample('src/cli/starter/world.yaml')}metadata: { by: Zoë }\n`, started],
  ['ship.json', 1, JSON.stringify(MINIVERSE[0], null, 1), started],
  ['team.yaml', 1, TEAM, team],
  ['crm.yaml', 16, `# Zoë's\n${sample('worlds/sales-pipeline/crm.yaml')}`, readProfile],
  ['sweep.yaml', 1, EXPERIMENT, path => parseExperiment(readWorldText(path), path, () => true)],
  ['inputs.jsonl', 256, INPUTS, path => readInputsFile(path).map(({ place, ...rest }) => rest)],
  ['models.toml', 1, CONFIG, configuration],
]

const HARMLESS: Record<string, (text: string) => string> = {
  CRLF: text => text.replaceAll('\n', '\r\n'),
  'a byte-order mark': text => `\uFEFF${text}`,
  'blank lines around it': text => `\n \n${text}\n\n`,
  'no last line break': text => text.trimEnd(),
  'all of them': text => `\uFEFF\n${text}\n`.replaceAll('\n', '\r\n'),
}

const parts = ['tiles.tsx', 'tiles.tsj', 'guard.tx', 'guard.tj'].map(name => `parts/${name}`)
const folder = folderWith(
  Object.fromEntries(parts.map(part => [`Zoë's files/${part}`, HARMLESS.CRLF(`\uFEFF${mapFile(part)}`)])),
)

describe.each(KINDS)('%s', (name, mebibytes, text, read) => {
  const path = join(folder.path, "Zoë's files", `café 1 ${name}`)
  const saved = async (contents: string | Buffer, size?: number) => {
    writeFileSync(path, contents)
    if (size) truncateSync(path, size)
    return read(path)
  }
  const refusal = async (...given: Parameters<typeof saved>) => {
    const error = await saved(...given).catch(error => error)
    expect(error).toBeInstanceOf(InputError)
    expect(error.message).toContain(`${name}: `)
    return error.message
  }

  test('is read alike however its lines are saved', async () => {
    const clean = await saved(text)
    for (const [form, change] of Object.entries(HARMLESS)) expect(await saved(change(text)), form).toEqual(clean)
  })

  test('is refused in another encoding, and past its size', async () => {
    const wide = Buffer.from(`\uFEFF${text}`, 'utf16le')
    expect(await refusal(wide)).toMatch(/UTF-16; save .*UTF-8/)
    expect(await refusal(wide.swap16())).toMatch(/UTF-16; save .*UTF-8/)
    const line = text.split(/[^\0-\x7f]/)[0].split('\n').length
    expect(await refusal(Buffer.from(`${text}é`, 'latin1'))).toMatch(new RegExp(`: line ${line}: .* not UTF-8`))
    expect(await refusal(text, mebibytes * 2 ** 20 + 1)).toContain(`expected at most ${mebibytes} MiB`)
  })
})

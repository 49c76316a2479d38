import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { runInNewContext } from 'node:vm'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { expect, test } from 'vitest'
import { WebSocket } from 'ws'
import { folderWith } from '../cli/support.ts'
import { desk, served } from './support.ts'

const VISIT = `
import { connect } from 'tickworld/client'

connect(url, { token }).then(async client => {
  const ann = await client.join()
  const playing = ann.play({ idleMs: 1e9 })
  const { status } = await ann.act('note', { what: 1 })
  await client.close()
  return [status, await playing]
}).then(resolve, reject)
`
const RESULT = ['done', 'the client has been closed']

const { path, install } = folderWith({ 'page.js': VISIT })
install()

test('for a browser the client is small, holds nothing of the core, zod or ws, and works', async () => {
  const { outputFiles, metafile } = await build({
    absWorkingDir: path,
    entryPoints: ['page.js'],
    platform: 'browser',
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
  })
  const own =
    /^page|dist\/(src\/client|systems\/behaviour)\/|dist\/systems\/common\/(data|endings)\.js|@msgpack|seedrandom\/lib\/alea/
  expect(Object.keys(metafile.inputs).filter(input => !own.test(input))).toEqual([])
  expect(gzipSync(outputFiles[0].text).length).toBeLessThan(20_000)

  const { url, token } = (await served(desk)).server
  const result = await new Promise((resolve, reject) => {
    const timers = { setTimeout, clearTimeout, setInterval, clearInterval, queueMicrotask, performance }
    const page = { ...timers, URL, TextEncoder, TextDecoder, AbortController, WebSocket }
    runInNewContext(
      outputFiles[0].text,
      { ...page, url, token, resolve, reject },
      { contextCodeGeneration: { strings: false } },
    )
  })
  expect(result).toEqual(RESULT)
})

test('in Node the process exits once the client is closed', async () => {
  const { url, token } = (await served(desk)).server
  const script = `const [url, token] = process.argv.slice(1), resolve = r => console.log(JSON.stringify(r)), reject = console.error;${VISIT}`
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, url, token], {
    cwd: path,
  })
  expect(JSON.parse(stdout)).toEqual(RESULT)
})

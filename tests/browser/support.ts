import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core'
import { afterAll, expect, onTestFinished, type TestContext } from 'vitest'

/** Nothing but the pages under test may be reached. WebGL is drawn in software where there is no GPU. */
const FLAGS = [
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--enable-unsafe-swiftshader',
]

/** The shell is the same engine with no windows, and opens a page for a quarter of the cost. */
const CHROMIUMS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']

/** The path of a program. Without it the test is skipped; in CI that is a failure. */
export function programFor(context: Pick<TestContext, 'skip'>, variable: string, names: string[]): string {
  const onPath = names.flatMap(name => (process.env.PATH ?? '').split(delimiter).map(folder => join(folder, name)))
  const path = process.env[variable] ?? onPath.find(existsSync)
  if (path) return path
  if (process.env.CI) throw new Error(`${names[0]} must be installed in CI`)
  return context.skip(`needs ${names[0]}: put it on the PATH, or name it in ${variable}`)
}

/** Call it once in a file. It gives a function that opens a page, on which any error in the console fails the test. */
export function withChromium() {
  let browser: Promise<Browser> | undefined
  afterAll(async () => (await browser)?.close())
  return async (context: TestContext, options: BrowserContextOptions & { expected?: RegExp } = {}) => {
    const executablePath = programFor(context, 'TICKWORLD_CHROMIUM', CHROMIUMS)
    browser ??= chromium.launch({ executablePath, args: FLAGS })
    const { expected, ...rest } = options
    const page = await (await browser).newPage({ viewport: { width: 1280, height: 800 }, ...rest })
    page.setDefaultTimeout(60_000)
    const errors: string[] = []
    page.on('console', message => message.type() === 'error' && errors.push(message.text()))
    page.on('pageerror', error => errors.push(String(error)))
    onTestFinished(async () => {
      await page.context().close()
      expect(errors.filter(error => !expected?.test(error))).toEqual([])
    })
    return page
  }
}

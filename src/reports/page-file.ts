import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { cannotWrite } from '../node/file-errors.ts'
import { InputError } from '../sim/errors.ts'
import { html } from './html.ts'
import { GENERATOR } from './page.ts'

const MAX_PAGE_BYTES = 64 * 1024 * 1024

function isReport(path: string, mark = GENERATOR): boolean {
  const stats = statSync(path)
  return stats.isFile() && stats.size < MAX_PAGE_BYTES && readFileSync(path).includes(mark)
}

const pageBeside = (subject: string): string => `${subject.replace(/(?<=[^/\\])\.\w+$/, '')}.html`

/** Whether the usual page is there, and is of this very file. */
export function hasPage(subject: string): boolean {
  const path = pageBeside(subject)
  return existsSync(path) && isReport(path) && isReport(path, html`: ${basename(subject)}</title>`.markup)
}

/** A name that the user did not choose may replace an earlier report, and nothing else. */
export function usualPage(subject: string, advice = 'name the page with --out'): string {
  const path = pageBeside(subject)
  if (!existsSync(path) || isReport(path)) return path
  throw new InputError(`${path} is there already, and is not a report; ${advice}`)
}

export function checkPageName(path: string, advice = ''): void {
  if (!/\.html?$/i.test(path)) throw new InputError(`--out names the page, so expected it to end in .html${advice}`)
}

export function writePage(path: string, markup: string): void {
  try {
    if (existsSync(path) && !statSync(path).isFile()) throw new Error('it is not a file')
    writeFileSync(path, markup)
  } catch (error) {
    throw new InputError(cannotWrite(path, error))
  }
}

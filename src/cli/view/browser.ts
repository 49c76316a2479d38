import { spawn } from 'node:child_process'
import { note } from '../output.ts'

/** None of these goes through a shell. */
const OPENERS: Partial<Record<NodeJS.Platform, readonly string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
}

export function openInBrowser(link: string): void {
  const [program, ...words] = OPENERS[process.platform] ?? ['xdg-open']
  spawn(program, [...words, link], { stdio: 'ignore', detached: true })
    .on('error', () => note('No browser could be started; open the link yourself'))
    .unref()
}

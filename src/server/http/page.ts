// The viewer's files. Anyone may read them, since they tell nothing of the world.

import { readdir, readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { installedFile } from '../../installation.ts'
import type { App } from './desk.ts'

const FOLDER = installedFile('dist/viewer')
const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.png', 'image/png'],
])
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

/** Only a name that the folder lists is read, so no path leads out of it. */
async function fileNamed(name: string): Promise<Response | undefined> {
  const type = TYPES.get(extname(name))
  if (!type || !(await readdir(FOLDER)).includes(name)) return undefined
  const headers = { 'Content-Type': type, 'Content-Security-Policy': POLICY }
  return new Response(new Uint8Array(await readFile(join(FOLDER, name))), { headers })
}

/** Leaves `/` to later routes, unless HTML is asked for. */
export function mountPage(app: App): void {
  app.use(async ({ req }, next) => {
    if (req.method !== 'GET' && req.method !== 'HEAD') return next()
    const isHome = req.path === '/' && req.header('Accept')?.includes('text/html')
    return (await fileNamed(isHome ? 'index.html' : req.path.slice(1))) ?? next()
  })
}

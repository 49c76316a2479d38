// Writes the JSON Schemas of world files and profiles. A test fails while a committed one is out of date.

import { mkdirSync, writeFileSync } from 'node:fs'
import { profileSchema } from '../src/formats/services/json-schema.ts'
import { worldFileSchema } from '../src/formats/world-file/json-schema.ts'

const folder = new URL('../schema/', import.meta.url)
mkdirSync(folder, { recursive: true })
writeFileSync(new URL('world.schema.json', folder), `${JSON.stringify(worldFileSchema(), null, 2)}\n`)
writeFileSync(new URL('profile.schema.json', folder), `${JSON.stringify(profileSchema(), null, 2)}\n`)

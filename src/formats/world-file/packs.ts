// `services.packs`: the built-in services by name, and a file's own from profiles and OpenAPI documents.

import * as z from 'zod'
import { catalogue } from '../../../systems/services/catalogue.ts'
import type { Pack } from '../../../systems/services/kit/pack.ts'
import { packOf } from '../../../systems/services/profiles/pack.ts'
import { Profile } from '../../../systems/services/profiles/schema.ts'
import { type Assets, jsonAsset } from '../../sim/assets.ts'
import { unknownName } from '../../sim/validation.ts'
import { MAX_PROFILE_BYTES, parseProfile, profileAt } from '../services/parse-profile.ts'
import type { TextAsset } from '../text-asset.ts'
import type { Source } from './source.ts'
import type { AssetValues } from './town.ts'

const OwnPack = z
  .strictObject({
    name: Profile.shape.service.optional().describe("By default the profile's own"),
    file: z.string().min(1).optional().describe('A profile or an OpenAPI document, by its path from this file'),
    profile: z.record(z.string(), z.unknown()).optional().describe('A profile or an OpenAPI document, written here'),
  })
  .refine(
    ({ file, profile }) => (file === undefined) !== (profile === undefined),
    'expected either `file` or `profile`',
  )

export const PackList = z
  .array(z.union([z.string().describe('A built-in service, such as stripe'), OwnPack]))
  .min(1)
  .max(100)
  .describe('The services that the world has')
export type PackList = z.output<typeof PackList>

export const BUILT_IN_PACKS = catalogue.map(({ name }) => name)

export interface Packs {
  /** A profile in another file is an asset, so that a recording holds it. */
  readonly assets: Assets
  of(assets: AssetValues): Pack[]
}

function profileAsset(file: TextAsset['file'], service: string | undefined, key: string): TextAsset {
  return {
    ...jsonAsset(Profile),
    file,
    maxBytes: MAX_PROFILE_BYTES,
    ifMissing: `write the service's profile there, or have a model draft it with "tickworld profile ${key}". The built-in services are ${BUILT_IN_PACKS.join(', ')}`,
    parse: (text, options) => parseProfile(text, { ...options, service }),
  }
}

/** `taken` are the names of the world's other assets. */
export function packsOf(
  list: PackList,
  source: Source,
  taken: readonly string[],
  onWarning?: (message: string) => void,
): Packs {
  const assets = new Map<string, TextAsset>()
  const makers = list.map((entry, index): ((assets: AssetValues) => Pack) => {
    const path = ['services', 'packs', index]
    if (typeof entry === 'string') {
      const pack = catalogue.find(({ name }) => name === entry)
      if (pack) return () => pack
      const own = `For one of your own, write { file: ${/[./]/.test(entry) ? entry : 'PROFILE.yaml'} }`
      return source.refuse(path, `${unknownName('service', entry, BUILT_IN_PACKS).message}. ${own}`)
    }
    const { name: service, file, profile } = entry
    if (file === undefined) {
      const pack = packOf(profileAt(source, [...path, 'profile'], profile, { service, onWarning }))
      return () => pack
    }
    const key = service ?? (file.replace(/^.*[\\/]|\.[^\\/]*$/g, '').replace(/\W/g, '_') || 'profile')
    if (assets.has(key) || taken.includes(key))
      source.refuse(path, `the world already has an asset ${key}; give this service another \`name\``)
    assets.set(key, profileAsset(source.linked([...path, 'file'], file), service, key))
    return values => packOf(values[key] as Profile)
  })

  function of(values: AssetValues): Pack[] {
    const packs = makers.map(make => make(values))
    const twice = packs.findIndex(({ name }, index) => packs.findIndex(other => other.name === name) < index)
    return twice < 0
      ? packs
      : source.refuse(['services', 'packs', twice], `two services are named ${packs[twice].name}`)
  }
  return { assets: Object.fromEntries(assets), of }
}

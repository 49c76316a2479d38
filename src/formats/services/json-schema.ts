import type * as z from 'zod'
import { jsonSchemaOf } from '../../../systems/actions/json-schema.ts'
import { Profile } from '../../../systems/services/profiles/schema.ts'

/** In draft 7, which editors know best. What a profile's names and references mean is checked at load. */
export function profileSchema(): z.core.JSONSchema.JSONSchema {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    ...jsonSchemaOf(Profile, { target: 'draft-7', io: 'input' }),
    title: 'Tickworld service profile',
  }
}

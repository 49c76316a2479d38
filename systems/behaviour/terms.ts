// Apart from the schema, so that a client can bundle the interpreter without zod or the core.

/** The targets that end a template. */
export const ENDS: readonly string[] = ['done', 'failed']
export const DEFAULT_CHAIN = 16
export const DEFAULT_RETRY = 10

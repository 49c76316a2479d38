/** Of a world file's text. Aliases may repeat as much again. */
export const MAX_WORLD_FILE_BYTES = 2 ** 20
/** Lists and objects within each other. */
export const MAX_NESTING = 32
export const MAX_ACTORS = 100_000
/** Of each kind: parameters, variables, attributes and metrics. Every expression is checked against all of them. */
export const MAX_NAMES = 1000
/** A reference in a text counts as one. Each holds some tens of kilobytes once compiled. */
export const MAX_EXPRESSIONS = 2000
export const MAX_EXPRESSION_LENGTH = 4000

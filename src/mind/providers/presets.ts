// The vendors' command-line tools, as plain models. A prompt holds what other agents said, so each tool has its own
// tools, extensions and instructions turned off.

import * as z from 'zod'
import type { ModelReply } from '../model.ts'
import type { Dialect, Translation } from './dialects.ts'

export interface Invocation extends Translation {
  /** Writes a file that lasts as long as the call, and gives its path. */
  file(extension: string, text: string): string
}

/** A reply, or what the tool said was wrong. Neither, if its output cannot be read. */
export type Reading = ModelReply | { readonly error: string; readonly status?: number } | undefined

interface Preset {
  readonly dialect: Dialect
  words(invocation: Invocation): string[]
  read(stdout: string): Reading
}

function parsed<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text))
  } catch {
    return undefined
  }
}

const Count = z.number().min(0).catch(0)
const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0)

const ClaudeResult = z.object({
  is_error: z.boolean(),
  subtype: z.string(),
  result: z.string().nullish(),
  structured_output: z.unknown().optional(),
  api_error_status: z.int().nullish(),
  usage: z
    .object({
      input_tokens: Count,
      cache_creation_input_tokens: Count,
      cache_read_input_tokens: Count,
      output_tokens: Count,
    })
    .optional(),
})

const claude: Preset = {
  dialect: 'anthropic',
  words: ({ schema }) => [
    ...['claude', '--print', '--output-format', 'json', '--json-schema', JSON.stringify(schema)],
    ...['--tools', '', '--strict-mcp-config', '--setting-sources', '', '--disable-slash-commands'],
    ...['--no-session-persistence', '--system-prompt', 'You play a part in a simulation. Answer as you are asked.'],
  ],
  read(stdout) {
    const reply = parsed(ClaudeResult, stdout)
    if (!reply) return undefined
    const { result, structured_output: value, usage } = reply
    if (reply.is_error) return { error: result ?? reply.subtype, status: reply.api_error_status ?? undefined }
    return {
      text: value === undefined ? (result ?? '') : JSON.stringify(value),
      inputTokens: usage && usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
      outputTokens: usage?.output_tokens,
    }
  },
}

const CodexEvent = z.object({
  type: z.string(),
  item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
  usage: z.object({ input_tokens: Count, output_tokens: Count }).optional(),
  error: z.object({ message: z.string() }).optional(),
})

const CODEX_SETTINGS = [
  ...['shell_tool', 'unified_exec', 'apps', 'plugins', 'multi_agent'].map(feature => `features.${feature}=false`),
  ...['web_search="disabled"', 'tools.view_image=false', 'project_doc_max_bytes=0'],
]

const codex: Preset = {
  dialect: 'openai',
  words: ({ schema, strict, file }) => [
    ...['codex', 'exec', '--json', '--ephemeral', '--skip-git-repo-check', '--ignore-user-config'],
    ...['--sandbox', 'read-only', ...CODEX_SETTINGS.flatMap(setting => ['--config', setting])],
    ...(strict ? ['--output-schema', file('json', JSON.stringify(schema))] : []),
  ],
  read(stdout) {
    const events = stdout.split('\n').flatMap(line => parsed(CodexEvent, line) ?? [])
    const error = events.find(({ type }) => type === 'turn.failed')?.error?.message
    if (error !== undefined) return { error }
    const text = events.findLast(({ item }) => item?.type === 'agent_message')?.item?.text
    const usage = events.findLast(({ usage }) => usage)?.usage
    return text === undefined ? text : { text, inputTokens: usage?.input_tokens, outputTokens: usage?.output_tokens }
  },
}

const GeminiTokens = z.object({ tokens: z.object({ prompt: Count, candidates: Count, thoughts: Count }) })
const GeminiResult = z.object({
  response: z.string().optional(),
  error: z.object({ message: z.string() }).optional(),
  stats: z
    .object({ models: z.record(z.string(), GeminiTokens) })
    .optional()
    .catch(undefined),
})

const DENY_ALL_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'

const gemini: Preset = {
  dialect: 'grammar',
  words: ({ file }) => [
    ...['gemini', '--output-format', 'json', '--skip-trust', '--policy', file('toml', DENY_ALL_TOOLS)],
    ...['--extensions', 'none', '--allowed-mcp-server-names', 'none'],
  ],
  read(stdout) {
    const { response: text, error, stats } = parsed(GeminiResult, stdout) ?? {}
    if (error) return { error: error.message }
    if (text === undefined) return undefined
    const used = stats && Object.values(stats.models).map(({ tokens }) => tokens)
    return {
      text,
      inputTokens: used && sum(used.map(({ prompt }) => prompt)),
      outputTokens: used && sum(used.map(({ candidates, thoughts }) => candidates + thoughts)),
    }
  },
}

export const PRESETS: Readonly<Record<string, Preset>> = { claude, codex, gemini }

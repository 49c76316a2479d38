import { type Command, Option } from 'commander'
import { pairs } from './parsers.ts'
import { command, draftingCommand, program, RUN, WORLD } from './program.ts'

/** A world's tools may depend on its parameters and assets. */
function toolsCommand(name: string, summary: string, examples: readonly string[]): Command {
  return command(name, summary, examples)
    .option('--set <key=value>', "for a world's tools: set a parameter; repeat for more", pairs)
    .option('--map <file>', "for a world's tools: its map")
    .option('--data <name=file>', "for a world's tools: another of its assets; repeat for more", pairs)
}

export function declareCatalogue(): void {
  toolsCommand('show', 'describe a run, a built-in system, a service or a tool', [
    'first.run',
    'system navigation',
    'service stripe',
    'tool go_to',
    'tool order ./my-world',
  ])
    .argument('<what>', `"system", "service", "tool", or a run: ${RUN}`)
    .argument('[name]', "of the system, service or tool, or a service's file")
    .argument('[world]', 'the world that has the tool (default: the built-in tools)')
    .action(async (what, name, world, options) => {
      if (what === 'tool' && name) return (await import('../list/tools.ts')).printTool(name, world, options)
      if (what === 'system' && name && !world) return (await import('../list/systems.ts')).printSystem(name, options)
      if (what === 'service' && name && !world) return (await import('../list/services.ts')).printService(name, options)
      if (name || ['tool', 'system', 'service'].includes(what))
        program.error('error: expected RUN, "system NAME", "service NAME" or "tool NAME [WORLD]"')
      return (await import('../show.ts')).runShow(what, options)
    })

  toolsCommand(
    'list',
    'list the built-in worlds, with their parameters and metrics, or runs, services, systems or tools',
    ['', './my-world', 'runs', 'services', 'systems', 'tools ./my-world'],
  )
    .argument('[what]', `"runs", "services", "systems", "tools", "worlds", or one world: ${WORLD}`)
    .argument(
      '[where]',
      'for runs: a folder (default: the current one), or postgres://HOST/DATABASE; for services: a profile, or a folder of them (default: services); for tools: a world',
    )
    .action(async (what, where, options) => (await import('../list.ts')).runList(what, where, options))

  draftingCommand(
    'profile',
    "write a service's profile: infer it from an OpenAPI document, or have a model draft it",
    ['openapi.yaml', 'jira "Issues that move from open to done" --model ollama:llama3.2'],
    'services/NAME.yaml',
  )
    .argument('<service>', 'an OpenAPI 3 document, or the name of a service for a model to draft')
    .argument('[description]', 'for a model: what the service holds and does')
    .option('--name <name>', "for a document: the service's name (default: from its title)")
    .action(async (service, about, options) => (await import('../profile.ts')).runProfile(service, about, options))

  command('init', 'write a small world of your own to start from', [
    'my-world',
    'my-world --template file',
    'my-town --template town',
  ])
    .argument('[path]', 'a folder for the world, or the name of a .ts or .yaml file', '.')
    .addOption(
      new Option(
        '--template <name>',
        'code writes TypeScript, file writes YAML, and town adds a map and residents (default: by the name, or code)',
      ).choices(['code', 'file', 'town']),
    )
    .action(async (path, options) => (await import('../init.ts')).runInit(path, options))
}

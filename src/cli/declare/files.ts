import { Option } from 'commander'
import { BLOCKED, command, draftingCommand } from './program.ts'

export function declareFiles(): void {
  const wish = '"A support desk on Zendesk and Stripe, where refunds over 100 dollars need approval"'
  draftingCommand(
    'create',
    'have a model write a world file',
    [`${wish} --reality messy --model ollama:llama3.2`],
    "the world's name, with .yaml",
    '--output, --out',
  )
    .argument('<description>', 'the world that you want, in a few sentences')
    .addOption(new Option('--reality <preset>', 'how unkind its services are').choices(['ideal', 'messy', 'hostile']))
    .action(async (description, options) => (await import('../create.ts')).runCreate(description, options))

  draftingCommand(
    'compile',
    "have a model turn a world's English policies and seeds into a file to review",
    ['customer_support.yaml --model ollama:llama3.2'],
    'NAME.compiled.yaml, beside it',
  )
    .argument('<file>', 'a Volnix world, or a world file with `uncompiled`')
    .action(async (file, options) => (await import('../compile.ts')).runCompile(file, options))

  command('kernel', 'compile AssemblyScript kernels to typed modules that a world can import', ['my-world/heat.as.ts'])
    .argument('<files...>', 'each NAME.as.ts becomes NAME.kernel.ts beside it')
    .action(async (files, options) => (await import('../kernel.ts')).runKernel(files, options))

  command('map', 'show what is understood of a map file', ['town.tmx --blocked layer:Walls', 'generative_agents'])
    .argument('<file>', 'an ASCII, Moving AI or Tiled map, or a folder of Smallville')
    .option('--blocked <rule>', BLOCKED)
    .action(async (file, options) => (await import('../map.ts')).runMap(file, options))

  command('path', 'find the shortest path for each query of a scenario file', ['arena.map --scen arena.map.scen'])
    .argument('<map>', 'an ASCII, Moving AI or Tiled map')
    .requiredOption('--scen <file>', 'a Moving AI scenario')
    .addOption(new Option('--moves <n>', 'directions of movement').choices(['4', '8']).default('8'))
    .option('--blocked <rule>', BLOCKED)
    .action(async (map, options) =>
      (await import('../path.ts')).runPath(map, { ...options, moves: Number(options.moves) }),
    )
}

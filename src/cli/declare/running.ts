import { names, positive, wholeNumber } from './parsers.ts'
import { hostCommand, RUN, WORLD, withMindFlags, withRecordingFlags, worldCommand } from './program.ts'

export function declareRunning(): void {
  const run = worldCommand('run', 'run a world, then show time by system, metrics and hash', [
    'city --ticks 500 --set agents=20000',
    'city --set agents=1000000 --threads 4',
    './my-world --seed 7 --map town.tmx --json',
    'schelling --out run.csv --every 5 --components Resident,Cell',
    'schelling --inputs changes.jsonl --record first.run',
    'town --model ollama:llama3.2 --max-calls 500 --record town.run',
  ])
    .argument('<world>', WORLD)
    .option('--ticks <n>', "how many ticks (default: the world's own, or 100)", wholeNumber(0))
    .option('--stop <condition>', 'end the run when this holds, as in "state.wolves == 0"')
    .option('--out <file>', 'write the metrics over time, as .csv, .tsv, .json, .jsonl or .parquet')
    .option('--every <n>', 'with --out: ticks between samples (default: 1)', wholeNumber(1))
    .option('--components <names>', "with --out: write agents' values or networks too, as in Energy,Position.x", names)
    .option('--layers <names>', 'with --out: write these grid layers or fields too', names)
    .option('--inputs <file>', 'JSON Lines of inputs, each with the "tick" that applies it')
    .option('--record <run>', `record the run in ${RUN}`)
    .action(async (world, options) => (await import('../run.ts')).runWorld(world, options))
  withRecordingFlags(run)
  withMindFlags(run)

  const view = worldCommand('view', 'watch, inspect and rewind a world or a run, in a browser', [
    '',
    'city --set agents=100000',
    'town.run',
    './my-world --port 8080 --no-open --record mine.run',
  ])
    .argument('[world-or-run]', `${WORLD}; or a run, in ${RUN}. With neither, the page lists them`)
    .option('--ticks <n>', "pause at this tick (default: the world's own)", wholeNumber(0))
    .option('--speed <n>', 'ticks a second, at first (default: 10)', positive)
    .option('--world <world>', 'for a run: the world to load, in place of the one that it names')
    .option('--port <n>', '0 picks a free one', wholeNumber(0), 0)
    .option('--host <address>', 'where to listen', '127.0.0.1')
    .option('--allow-host <names>', 'other names by which the viewer is reached', names)
    .option('--no-open', 'only print the link')
    .option('--record <run>', `keep the run, in ${RUN}`)
    .action(async (name, options) => (await import('../view.ts')).runView(name, options))
  withRecordingFlags(view)
  withMindFlags(view, { estimate: false })

  hostCommand('serve', 'let agents join a world over WebSocket, MCP and HTTP', [
    'workshop',
    'chat --pace lockstep --players 3 --record talk.run',
    'city --set agents=5000 --speed 30 --port 0 --json',
    '--resume talk.run --pace lockstep --players 3',
  ])
    .option('--port <n>', '0 picks a free one', wholeNumber(0), 7717)
    .option('--host <address>', 'where to listen', '127.0.0.1')
    .option('--allow-host <names>', 'other names by which the server is reached', names)
    .option('--allow-origin <origins>', 'web pages that may call it, as in http://localhost:5173', names)
    .option('--players <n>', 'run no tick until this many agents have asked to join', wholeNumber(0))
    .option('--paused', 'run no tick until the operator says so')
    .action(async (world, options) => (await import('../serve.ts')).runServe(world, options))

  hostCommand('mcp', 'let one MCP client play in a world, over standard input and output', [
    'workshop',
    './my-world --name ann --role clerk --record ann.run',
    '--resume ann.run',
  ])
    .option('--name <name>', "the agent's name; if the world has an actor of that name, it takes that over")
    .option('--role <role>', "the agent's role (default: the one that the world assigns)")
    .option('--master', 'join as a master')
    .action(async (world, options) => (await import('../mcp.ts')).runMcp(world, options))
}

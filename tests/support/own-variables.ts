// Runs before every test file, so that no test, and no command that one starts, finds the developer's models or keys.

const FOR_TESTS = /^TICKWORLD_(CHROMIUM|CORPUS|FIREFOX|FRESH|LONG|POSTGRES|PYTHON|REDIS|SEED)$/
const OF_MODELS = /^(TICKWORLD|OPENAI|ANTHROPIC|GEMINI|GOOGLE|OLLAMA)_|_API_KEY$/

for (const name of Object.keys(process.env)) if (OF_MODELS.test(name) && !FOR_TESTS.test(name)) delete process.env[name]

// Node 20 reads every certificate as it starts if this is set, which can take longer than a command. No test needs one.
delete process.env.NODE_EXTRA_CA_CERTS

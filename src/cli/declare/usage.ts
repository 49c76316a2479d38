import { Command, type ErrorOptions } from 'commander'

/** A command whose complaints about its usage are one line, and say what to type instead. */
export class AdvisingCommand extends Command {
  override createCommand(name?: string): Command {
    return new AdvisingCommand(name)
  }

  override error(message: string, options?: ErrorOptions): never {
    const advice = this.#advice(options?.code)
    const line = message.replace('\n(Did', ' (did')
    return super.error(advice ? `${line.replace(/\.$/, '')}; ${advice}` : line, options)
  }

  #advice(code: string | undefined): string | undefined {
    switch (code) {
      case 'commander.unknownCommand':
        return '"tickworld --help" lists the commands'
      case 'commander.unknownOption':
        return this.options.some(({ long }) => long === '--set')
          ? `a world's parameter is given as --set NAME=VALUE, and --help lists the flags`
          : '--help lists the flags'
      case 'commander.excessArguments':
        return `${JSON.stringify(this.args[this.registeredArguments.length])} needs a flag before it, or quotes if it is part of a value with spaces`
      case 'commander.missingMandatoryOptionValue': {
        const missing = this.options.find(
          option => option.mandatory && this.getOptionValue(option.attributeName()) === undefined,
        )
        return missing && `it gives ${missing.description}`
      }
      default:
        return undefined
    }
  }
}

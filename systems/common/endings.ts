import type { EventId } from 'tickworld'

/** How the action that began as an event came out, if an inbox's `endings` tell. */
export function endingOf<Ending extends { readonly of: EventId }>(
  endings: readonly Ending[],
  { tick, sequence }: EventId,
): Ending | undefined {
  return endings.find(({ of }) => of.tick === tick && of.sequence === sequence)
}

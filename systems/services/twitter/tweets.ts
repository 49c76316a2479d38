import * as z from 'zod'
import { type Api, failure, operation, type Route, type Shown } from '../kit/index.ts'
import { ownUser } from './accounts.ts'
import { invalid, listOf, reading, TWEET_FIELDS, TweetId, tweetsBody } from './answers.ts'
import { notFoundProblem } from './dialect.ts'
import { addressed, erase, mayReply, publish } from './posting.ts'
import { notFound, referenceOf, type Tweet, Tweets, type User } from './records.ts'
import { LONGEST, weightOf } from './text.ts'

const MOST_IDS = 100

export const NEW_TWEET = {
  text: z
    .string()
    .max(4000)
    .describe('Up to 280 characters. A link counts as 23, and an emoji or a CJK character as 2'),
  reply: z.strictObject({ in_reply_to_tweet_id: TweetId }).optional(),
  quote_tweet_id: TweetId.optional(),
  reply_settings: z.enum(['following', 'mentionedUsers']).optional().describe('Who may reply. By default, everyone'),
}

/** A retweet stands for the tweet that it repeats. */
export function original(api: Api, id: string): Tweet {
  const tweet = api.get(Tweets, id)
  return api.get(Tweets, referenceOf(tweet, 'retweeted') ?? id)
}

function referred(api: Api, id: string | undefined, verb: string): Tweet | undefined {
  if (id === undefined) return undefined
  if (api.find(Tweets, id)) return original(api, id)
  throw failure('forbidden', `You attempted to ${verb} a Tweet that is deleted or not visible to you.`)
}

export function create(api: Api, author: User, input: z.output<z.ZodObject<typeof NEW_TWEET>>): Tweet {
  const { world } = api
  const text = input.text.trim()
  if (text === '') throw invalid('text', 'Please include either text or media in your Tweet.')
  const weight = weightOf(text)
  if (weight > LONGEST)
    throw invalid('text', `Your Tweet text is too long. It counts as ${weight} characters, and the most is ${LONGEST}.`)
  const replied_to = referred(api, input.reply?.in_reply_to_tweet_id, 'reply to')
  const quoted = referred(api, input.quote_tweet_id, 'quote')
  if (replied_to && !mayReply(api, author, Tweets.find(world, replied_to.conversation_id)))
    throw failure(
      'forbidden',
      'Reply to this conversation is not allowed because its author has limited who can reply.',
    )
  if (Tweets.first(world, 'text', [author.id, addressed(api, author, text, replied_to)]))
    throw failure('forbidden', 'You are not allowed to create a Tweet with duplicate content.')
  return publish(api, author, { text, replied_to, quoted, reply_settings: input.reply_settings })
}

export function created({ id, text }: Tweet): Shown {
  return { data: { id, text, edit_history_tweet_ids: [id] } }
}

const POSTING: Route = { at: 'POST /2/tweets', status: 201 }

export const tweetOperations = {
  create_tweet: operation({
    description: 'Post a tweet, a reply or a quote. The same text cannot be posted twice',
    input: z.object(NEW_TWEET),
    http: POSTING,
    handler: (api, input) => created(create(api, ownUser(api), input)),
  }),

  delete_tweet: operation({
    description: 'Delete a tweet of your own, with its retweets. It stops spreading',
    input: z.object({ id: TweetId }),
    http: 'DELETE /2/tweets/:id',
    handler(api, { id }) {
      const tweet = api.get(Tweets, id)
      if (tweet.author_id !== ownUser(api).id)
        throw failure('forbidden', 'You are not authorized to delete this Tweet.')
      erase(api, tweet)
      return { data: { deleted: true } }
    },
  }),

  get_tweet: operation({
    description: 'Get a tweet, with its counts of likes, retweets, replies and impressions',
    input: z.object({ id: TweetId, ...TWEET_FIELDS }),
    http: reading('/2/tweets/:id{[0-9]+}'),
    handler(api, { id, ...fields }) {
      const body = tweetsBody(api, fields, [api.get(Tweets, id)])
      return { ...body, data: body.data?.[0] }
    },
  }),

  get_tweets: operation({
    description: 'Get up to 100 tweets at once. Those that cannot be found are listed under `errors`',
    input: z.object({ ids: TWEET_FIELDS.tweet_fields.unwrap().describe('With commas between'), ...TWEET_FIELDS }),
    http: reading('/2/tweets'),
    handler(api, { ids: given, ...fields }) {
      const ids = [...new Set(listOf(given))]
      if (ids.length === 0 || ids.length > MOST_IDS || !ids.every(id => TweetId.safeParse(id).success))
        throw invalid('ids', `The \`ids\` query parameter must hold from 1 to ${MOST_IDS} ids`)
      const errors = ids
        .filter(id => !api.find(Tweets, id))
        .map(id => notFoundProblem({ message: notFound('tweet', id, 'ids').message, code: 'tweet', param: 'ids' }))
      const found = ids.flatMap(id => api.find(Tweets, id) ?? [])
      return { ...tweetsBody(api, fields, found), ...(errors.length > 0 && { errors }) }
    },
  }),
}

// A user is a person's record, or one of the crowd. Callers cannot tell which.

import type { WorldView } from 'tickworld'
import { type Api, DAY, HOUSE, isoMillis, nowOf, type Person, timeOfDay } from '../kit/index.ts'
import { crowdCalled, crowdOf, join, Member, namesAt, nodeOf } from '../social/members.ts'
import { notFound, type User, Users } from './records.ts'

/** The crowd's ids count on from this. */
const CROWD_IDS = 2_000_000_000

export function enrol(api: Api, person: Person): void {
  const { world, now } = api
  const { id, name, handle, title, vip } = person
  const wanted = handle.replaceAll('-', '_')
  api.create(Users, (_, serial) => ({
    name,
    username: Users.first(world, 'username', wanted.toLowerCase()) ? `${wanted}_${serial}` : wanted,
    description: title,
    verified: vip || id === HOUSE,
    created_at: isoMillis(now),
    _node: join(world, person),
  }))
}

export function userAt(world: WorldView, node: number): User {
  const place = world.columns(Member).place[node]
  if (place === 0) return Users.first(world, 'node', node) as User
  const { name, handle: username } = namesAt(place)
  const start = nowOf(world) - Math.floor(world.tick * world.clock.secondsPerTick)
  const created_at = isoMillis(start - timeOfDay(start) - (30 + ((place * 97) % 3000)) * DAY)
  return { id: String(CROWD_IDS + place), name, username, description: '', verified: false, created_at, _node: node }
}

export function ownUser({ world, me }: Api): User {
  return userAt(world, nodeOf(world, me.id))
}

export function userWithId(world: WorldView, id: string): User | undefined {
  const node = /^2\d{9}$/.test(id) ? crowdOf(world)[Number(id) - CROWD_IDS - 1] : undefined
  return node === undefined ? Users.find(world, id) : userAt(world, node)
}

export function userWithName(world: WorldView, username: string): User | undefined {
  const node = crowdCalled(world, username)
  return Users.first(world, 'username', username.toLowerCase()) ?? (node === undefined ? node : userAt(world, node))
}

/** By id, or else by username, with or without its `@`. */
export function userCalled(world: WorldView, called: string): User | undefined {
  return userWithId(world, called) ?? userWithName(world, called.replace(/^@/, ''))
}

/** As `userCalled`, of those whom the caller sees. With no name, it is the caller. */
export function getUser(api: Api, called: string | undefined, param = 'id'): User {
  if (called === undefined) return ownUser(api)
  const user = userCalled(api.world, called)
  if (user && api.sees(Users, user)) return user
  throw notFound('user', called, param)
}

// Starts Bluesky's PDS, PLC directory and AppView, and prints their addresses.
// Each line on standard input is answered once the AppView has indexed all that was written.
import { createInterface } from 'node:readline'
import { TestNetwork } from '@atproto/dev-env'

const INDEXING_MILLISECONDS = 30 * 60 * 1000
// The collector meets the PDS's real rate limits. Only the seeding of the network is exempt.
const seedingKey = 'seeding'

const network = await TestNetwork.create({
  dbPostgresSchema: 'tagspread',
  pds: { rateLimitsEnabled: true, rateLimitBypassKey: seedingKey },
})
const { pds, plc, bsky } = network
console.log(JSON.stringify({ pds: pds.url, directory: plc.url, service: bsky.url, seedingKey }))

for await (const _ of createInterface({ input: process.stdin })) {
  await network.processAll(INDEXING_MILLISECONDS)
  console.log('indexed')
}
process.exit()

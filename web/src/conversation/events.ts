import { createParser } from 'eventsource-parser'
import type { Schemas } from '@/api/client'

type StreamEvent = Schemas['StreamEvent']

/** The server sends a comment after ten quiet seconds, so a longer silence is a dead connection. */
const SILENCE_MS = 30_000

/** Resolves when the stream ends, however it ends. */
export async function readEvents(body: ReadableStream<Uint8Array>, onEvent: (event: StreamEvent) => void) {
  const parser = createParser({
    onEvent: ({ event, data }) => onEvent({ event, data: JSON.parse(data) } as StreamEvent),
  })
  const [reader, decoder] = [body.getReader(), new TextDecoder()]
  for (;;) {
    const watchdog = setTimeout(() => void reader.cancel(), SILENCE_MS)
    const piece = await reader.read().catch(() => null)
    clearTimeout(watchdog)
    if (!piece || piece.done) return
    parser.feed(decoder.decode(piece.value, { stream: true }))
  }
}

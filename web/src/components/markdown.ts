import DOMPurify from 'dompurify'
import MarkdownIt from 'markdown-it'
import { t } from '@/i18n'
import { HANDLE } from '@/parties/types'
import { mention } from './mentions'

// A model has nowhere to send an analyst, and an address could carry case data out. Links and images stay text.
const parser = new MarkdownIt({ html: false, breaks: true }).disable(['link', 'image', 'autolink', 'reference'])
const MASK = /(?<=\d)\*{4}(?=\d)|\*{4}(?=\S{2,4} \[[NA]\d+\])/y
const MARK = new RegExp(`${HANDLE}|\\[\\?\\]`, 'y')

parser.inline.ruler.before('emphasis', 'marks', (state, silent) => {
  MASK.lastIndex = MARK.lastIndex = state.pos
  const [found] = MASK.exec(state.src) ?? MARK.exec(state.src) ?? []
  if (!found) return false
  state.pos += found.length
  if (silent) return true
  if (found === '****') state.pending += found
  else if (found === '[?]') state.push('doubt', '', 0)
  else {
    const { text, label } = mention(state.pending)
    state.pending = text
    Object.assign(state.push('party', '', 0), { info: found, content: label })
  }
  return true
})

parser.renderer.rules.doubt = () => `<abbr class="doubt" tabindex="0" title="${t('common.doubt')}">[?]</abbr>`
parser.renderer.rules.party = (tokens, at) => {
  const { info, content } = tokens[at]
  return `<button type="button" class="handle" data-handle="${info}" title="${t('common.openParty')}">${content}</button>`
}

export interface Drawn {
  text: string
  /** The top-level blocks, each with the line at which it starts. */
  blocks: { line: number; html: string }[]
}

/** As an answer grows, only its last two blocks are read again: the last may yet turn out to continue the other. */
export function drawn(text: string, earlier?: Drawn): Drawn {
  const grown = earlier && text.length > earlier.text.length && text.startsWith(earlier.text)
  const blocks = grown ? earlier.blocks.slice(0, -2) : []
  const from = blocks.length && earlier!.blocks[blocks.length].line
  const tokens = parser.parse(
    text
      .split(/\r\n?|\n/)
      .slice(from)
      .join('\n'),
    {},
  )
  let start = 0
  tokens.forEach((token, at) => {
    if (token.level > 0 || token.nesting > 0) return
    const html = parser.renderer.render(tokens.slice(start, at + 1), parser.options, {})
    blocks.push({ line: from + tokens[start].map![0], html })
    start = at + 1
  })
  return { text, blocks }
}

const TAGS = 'p br hr h1 h2 h3 h4 h5 h6 ul ol li strong em s code pre blockquote table thead tbody tr th td abbr button'

const ALLOWED = { ALLOWED_TAGS: TAGS.split(' '), ALLOWED_ATTR: ['class', 'title', 'tabindex', 'type', 'start'] }
/** When a run ends, its stored answer takes the place of the streamed one, with all the same blocks at once. */
const recent = new Map<string, string>()

export function sanitised(html: string): string {
  const clean = recent.get(html) ?? DOMPurify.sanitize(html, ALLOWED)
  if (recent.set(html, clean).size > 500) recent.delete(recent.keys().next().value!)
  return clean
}

import DOMPurify from 'dompurify'
import MarkdownIt from 'markdown-it'
import { t } from '@/i18n'

// A model has nowhere to send an analyst, and an address could carry case data out. Links and images stay text.
const parser = new MarkdownIt({ html: false, breaks: true }).disable(['link', 'image', 'autolink', 'reference'])
const MASK = /(?<=\d)\*{4}(?=\d)|\*{4}(?=\S{2,4} \[[NA]\d+\])/y
const MARK = /\[(?:[PNA]\d{1,9}|\?)\]/y

parser.inline.ruler.before('emphasis', 'marks', (state, silent) => {
  MASK.lastIndex = MARK.lastIndex = state.pos
  const [found] = MASK.exec(state.src) ?? MARK.exec(state.src) ?? []
  if (!found) return false
  if (!silent) state.push(found === '****' ? 'text' : 'mark', '', 0).content = found
  state.pos += found.length
  return true
})

parser.renderer.rules.mark = (tokens, at) =>
  tokens[at].content === '[?]'
    ? `<abbr class="doubt" tabindex="0" title="${t('common.doubt')}">[?]</abbr>`
    : `<button type="button" class="handle" title="${t('common.openParty')}">${tokens[at].content}</button>`

/** The HTML of each top-level block. As an answer grows, only its last block changes. */
export function blocksOf(text: string): string[] {
  const [tokens, blocks] = [parser.parse(text, {}), [] as string[]]
  let start = 0
  tokens.forEach((token, at) => {
    if (token.level > 0 || token.nesting > 0) return
    blocks.push(parser.renderer.render(tokens.slice(start, at + 1), parser.options, {}))
    start = at + 1
  })
  return blocks
}

const TAGS = 'p br hr h1 h2 h3 h4 h5 h6 ul ol li strong em s code pre blockquote table thead tbody tr th td abbr button'

export const sanitised = (html: string) =>
  DOMPurify.sanitize(html, {
    ALLOWED_TAGS: TAGS.split(' '),
    ALLOWED_ATTR: ['class', 'title', 'tabindex', 'type', 'start'],
  })

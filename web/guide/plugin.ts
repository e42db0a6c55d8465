import { readFileSync } from 'node:fs'
import MarkdownIt from 'markdown-it'
import type { Plugin } from 'vite'

const read = (path: string) => readFileSync(new URL(path, import.meta.url))

/** Builds the user's guide into `guide.html`. It is a page apart, so that it prints, and opens beside the work. */
export function guide(): Plugin {
  return {
    name: 'guide',
    generateBundle() {
      const markdown = new MarkdownIt()
      const tokens = markdown.parse(read('../../docs/guide.zh.md').toString(), {})
      const contents: string[] = []
      for (const [at, token] of tokens.entries()) {
        if (token.type === 'heading_open') {
          const title = tokens[at + 1].content
          token.attrSet('id', title)
          if (token.tag === 'h2') contents.push(markdown.renderInline(`[${title}](#${title})`))
        }
        for (const image of token.children?.filter(({ type }) => type === 'image') ?? []) {
          const name = String(image.attrGet('src'))
          const asset = this.emitFile({
            type: 'asset',
            name: name.split('/').pop(),
            source: read(`../../docs/${name}`),
          })
          image.attrSet('src', this.getFileName(asset))
        }
      }
      const source = read('page.html')
        .toString()
        .replace('<!-- contents -->', () => contents.join('\n'))
        .replace('<!-- text -->', () => markdown.renderer.render(tokens, markdown.options, {}))
      this.emitFile({ type: 'asset', fileName: 'guide.html', source })
    },
  }
}

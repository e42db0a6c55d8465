import type { Messages } from '@/i18n'

export default {
  skills: {
    hint: [
      '写好的做法，方案需要时才读取。在方案中绑定。',
      'Written methods that an agent loads when it needs one. Bind them in the agent’s editor.',
    ],
    new: ['新建技能', 'New skill'],
    none: ['还没有技能', 'No skills yet'],
    noneHint: [
      '管理员可以把常用的核查步骤写成技能，供所有人的方案使用。',
      'An administrator can write down a routine check, for everybody’s agents to follow.',
    ],
    when: ['何时使用', 'When to use it'],
    whenHint: ['提示词中只列出名称和这一句。', 'Only the name and this line stand in the prompt.'],
    instructions: ['做法', 'Instructions'],
    toolsHint: ['技能不会授予工具，方案需另行拥有。', 'A skill grants no tool. The agent must have them already.'],
    deleteWarning: ['绑定了它的方案将失去该技能。', 'Agents that are bound to it lose it.'],
  },
  knowledge: {
    hint: [
      '供方案检索和引用的参考资料。所有用户都能查看，请勿放入案件材料。',
      'Reference documents that agents search and cite. Every user can read them, so keep case material out.',
    ],
    new: ['新建知识库', 'New knowledge base'],
    none: ['还没有知识库', 'No knowledge bases yet'],
    noneHint: [
      '管理员可以添加手册、规程等参考资料。',
      'An administrator can add manuals, procedures and other references.',
    ],
    count: ['{n} 份文档', '{n} document | {n} documents'],
    add: ['添加文档', 'Add documents'],
    empty: ['还没有文档', 'No documents yet'],
    formats: ['文本、Markdown、docx 或 PDF，每份不超过 {n} MB。', 'Text, Markdown, docx or PDF, of up to {n} MB each.'],
    tooLarge: ['超过 {n} MB，未添加。', 'It is larger than {n} MB, and was not added.'],
    blankPages: [
      '已添加，但这些页没有文字层，无法检索：{pages}',
      'Added, but these pages have no text layer and cannot be found: {pages}',
    ],
    document: ['文档', 'Document'],
    passages: ['段落', 'Passages'],
    added: ['添加时间', 'Added'],
    page: ['第 {n} 页', 'p. {n}'],
    try: ['试一试检索', 'Try a search'],
    tryHint: ['输入关键词，查看方案会得到哪些段落', 'Keywords, to see the passages that an agent would get'],
    deleteWarning: ['其中的文档一并删除。', 'Its documents go with it.'],
    removeWarning: ['方案将不再检索到它。', 'Agents will no longer find it.'],
  },
} satisfies Messages

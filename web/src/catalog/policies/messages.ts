import type { Messages } from '@/i18n'

export default {
  policies: {
    hint: [
      '允许、禁止某个工具，或要求先经审批。策略不会授予工具，也不会越过开关。',
      'Allow a tool, deny it, or have it wait for approval. A policy grants nothing and overrides no switch.',
    ],
    new: ['新建策略', 'New policy'],
    none: ['还没有策略', 'No policies yet'],
    noneHint: ['内置工具默认允许，MCP 工具默认需要审批。', 'Built-in tools are allowed, and MCP tools need approval.'],
    pattern: ['工具编码或通配符', 'Code or pattern'],
    patternHint: ['* 代表任意字符，如 stat_call_*', '* stands for any characters, as in stat_call_*'],
    effect: ['效果', 'Effect'],
    effects: { ALLOW: ['允许', 'Allow'], APPROVAL: ['先审批', 'Ask first'], DENY: ['禁止', 'Deny'] },
    matches: ['目前匹配', 'Covers now'],
    noMatch: ['没有匹配的工具', 'No tool'],
    everyAgent: ['所有方案', 'Every agent'],
    reach: [
      '只有针对“所有方案”的策略才能约束每个用户：任何人都可以另建一个方案，针对单个方案的策略管不到它。',
      'Only a policy on every agent binds every user. Anybody can make a new agent, which one agent’s policy does not cover.',
    ],
    noAgent: ['不指定方案', 'No particular agent'],
    chooseTool: ['选择工具', 'Choose a tool'],
    deleteWarning: [
      '此后由下一条匹配的策略或默认规则决定。',
      'The next matching policy, or the default, then decides.',
    ],
    question: ['这个工具为什么被允许或禁止？', 'Why is this tool allowed or denied?'],
    ladder: [
      '有匹配的最高一级说了算。同一级内，禁止优先于先审批，先审批优先于允许。',
      'The highest rung with a match decides. Within a rung, Deny beats Ask first, which beats Allow.',
    ],
    rungs: {
      agent_exact: ['本方案，精确编码', 'This agent, exact code'],
      agent_pattern: ['本方案，通配符', 'This agent, pattern'],
      global_exact: ['所有方案，精确编码', 'Every agent, exact code'],
      global_pattern: ['所有方案，通配符', 'Every agent, pattern'],
      default: ['默认规则', 'The default'],
    },
    why: {
      own: ['由本方案的策略“{effect} {tool}”决定。', 'The agent’s own policy “{effect} {tool}” decides.'],
      global: ['由全局策略“{effect} {tool}”决定。', 'The global policy “{effect} {tool}” decides.'],
      builtin: ['没有匹配的策略，内置工具默认允许。', 'No policy matches, and built-in tools are allowed by default.'],
      mcp: ['没有匹配的策略，MCP 工具默认需要审批。', 'No policy matches, and MCP tools need approval by default.'],
      unknown: ['该工具已没有实现，策略不起作用。', 'The tool is no longer implemented, whatever the policies say.'],
      disabled: [
        '该工具或它的服务已停用，策略不起作用。',
        'The tool or its server is switched off, whatever the policies say.',
      ],
      ungranted: [
        '该方案没有这个工具，策略不起作用。',
        'The agent does not have this tool, whatever the policies say.',
      ],
      definition_changed: [
        '它的定义有变化，管理员确认前不可用。',
        'Its definition is new or has changed. It is off until an administrator accepts it.',
      ],
    },
  },
} satisfies Messages

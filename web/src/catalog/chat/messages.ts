import type { Messages } from '@/i18n'

export default {
  chat: {
    title: ['对话', 'Chat'],
    new: ['新对话', 'New chat'],
    history: ['历史对话', 'Earlier chats'],
    welcome: ['就本案的记录提问', 'Ask about this case’s records'],
    hint: ['案件的所有成员都能看到对话。', 'Every member of the case can read the chat.'],
    ask: ['提问…（Shift + Enter 换行）', 'Ask a question… (Shift + Enter for a new line)'],
    top: ['谁和谁联系最多？请画成图表', 'Chart the pairs that call most'],
    night: ['谁常在夜间通话？', 'Who calls at night?'],
    graph: ['画出主要联系人的关系图', 'Draw a graph of the main contacts'],
    seeAgent: ['查看此方案', 'See this agent'],
    noModel: ['对话需要模型，目前尚未设置。', 'A chat needs a model, and none is set up.'],
    agentGone: [
      '智能体不存在：该对话的方案已被删除，只能查看。',
      'This chat’s agent was deleted. It can be read, but not continued.',
    ],
    notYours: [
      '该对话使用的是别人的方案，您只能查看。',
      'This chat uses a colleague’s agent. You can read it, but not continue it.',
    ],
  },
  plan: {
    title: ['计划', 'Plan'],
    after: ['在第 {steps} 步之后', 'after {steps}'],
    waiting: ['等待中', 'Waiting'],
    running: ['执行中', 'Running'],
    paused: ['等待审批', 'Awaiting approval'],
    done: ['已完成', 'Done'],
    failed: ['无结果', 'No result'],
    skipped: ['已跳过', 'Skipped'],
    interrupted: ['已中断', 'Interrupted'],
  },
  approval: {
    title: ['审批', 'Approval'],
    asks: ['调用前需要审批：{tool}', 'Approval needed: {tool}'],
    approve: ['批准', 'Approve'],
    reject: ['拒绝', 'Reject'],
    decided: {
      APPROVED: ['{user} 批准了：{tool}', '{user} approved: {tool}'],
      REJECTED: ['{user} 拒绝了：{tool}', '{user} rejected: {tool}'],
      EXPIRED: ['审批已过期，未执行：{tool}', 'The approval expired, so it did not run: {tool}'],
    },
    PENDING: [
      '批准只对这一次调用和这些参数有效。{time} 过期。',
      'It covers this one call, with these arguments. It expires at {time}.',
    ],
    APPROVED: ['{user} 已批准，继续后执行。', '{user} approved it. It runs when the answer is continued.'],
    REJECTED: ['{user} 已拒绝，该调用不会执行。', '{user} rejected it, so it will not run.'],
    EXPIRED: ['审批已过期，该调用不会执行。', 'The approval has expired, so the call will not run.'],
  },
} satisfies Messages

import {
  BookOpen,
  Bot,
  Cpu,
  GraduationCap,
  ListChecks,
  MessagesSquare,
  Package,
  PenLine,
  Plug,
  ShieldCheck,
  Wrench,
} from 'lucide-vue-next'
import type { Component } from 'vue'
import type { RouteRecordRaw } from 'vue-router'

const page = (name: string, icon: Component, component: () => Promise<Component>, admin = false): RouteRecordRaw => ({
  path: name,
  name,
  component,
  meta: { title: `catalog.${name}`, menu: 'header', icon, admin },
})

export const sections = {
  assemble: [
    page('agents', Bot, () => import('./agents/AgentsPage.vue')),
    page('packs', Package, () => import('./agents/PacksPage.vue')),
    page('skills', GraduationCap, () => import('./library/SkillsPage.vue')),
    page('knowledge', BookOpen, () => import('./library/KnowledgePage.vue')),
  ],
  equip: [
    page('tools', Wrench, () => import('./tools/ToolsPage.vue')),
    page('mcp', Plug, () => import('./connections/SquarePage.vue')),
    page('policies', ShieldCheck, () => import('./policies/PoliciesPage.vue')),
    page('calls', ListChecks, () => import('./tools/CallsPage.vue')),
  ],
  model: [
    page('models', Cpu, () => import('./connections/ModelsPage.vue')),
    page('persona', PenLine, () => import('./agents/PersonaPage.vue'), true),
  ],
}

export const routes: RouteRecordRaw[] = [
  {
    path: '/catalog',
    component: () => import('./CatalogLayout.vue'),
    redirect: { name: 'agents' },
    children: [
      ...Object.values(sections).flat(),
      {
        path: 'agents/:agentId',
        name: 'agent',
        component: () => import('./agents/AgentPage.vue'),
        props: true,
        meta: { title: 'catalog.agents' },
      },
    ],
  },
]

export const caseRoutes: RouteRecordRaw[] = [
  {
    path: 'chat',
    name: 'chat',
    component: () => import('./chat/ChatPage.vue'),
    meta: { title: 'chat.title', menu: 'analyse', icon: MessagesSquare },
  },
]

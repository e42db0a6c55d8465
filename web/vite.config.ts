import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'vite'
import { guide } from './guide/plugin.ts'

export default defineConfig({
  plugins: [vue(), guide()],
  logLevel: 'warn',
  resolve: { alias: { '@': '/src' } },
  define: { __VUE_I18N_LEGACY_API__: false, __VUE_I18N_FULL_INSTALL__: false, __INTLIFY_PROD_DEVTOOLS__: false },
  build: {
    outDir: '../layers/common/casewise/local/web',
    emptyOutDir: true,
    chunkSizeWarningLimit: 900,
    cssCodeSplit: false,
    // A few files that each serve one purpose load sooner than a hundred small ones. An earlier group has first pick.
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [
            { name: 'app', tags: ['$initial'] },
            { name: 'markdown', test: /MarkdownText\.vue/ },
            { name: 'shared', test: /lucide|catalog\/lists|ToolResult\.vue/ },
            { name: 'conversation', test: /(InsightDrawer|ChatPage)\.vue/ },
            { name: 'catalog', test: /src\/catalog\// },
          ],
        },
      },
    },
  },
  // `npm run dev` works against `casewise serve` on its default port.
  server: {
    host: '127.0.0.1',
    proxy: { '^/(config.json|me$|users|cases|insight/|chat/|api/)': 'http://127.0.0.1:8320' },
  },
})

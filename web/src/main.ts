import { createApp } from 'vue'
import { startAuth } from './api/auth'
import App from './App.vue'
import { i18n } from './i18n'
import { makeRouter } from './router'
import './style.css'

// Signing in may rewrite the address, so the router reads it afterwards.
void startAuth().then(() => createApp(App).use(i18n).use(makeRouter()).mount('#app'))

// First, so that a component's own rules win over it.
import './style.css'
import { createApp } from 'vue'
import { startAuth } from './api/auth'
import App from './App.vue'
import { i18n } from './i18n'
import { makeRouter } from './router'
import { ignoreRepeats } from './shell/repeats'

ignoreRepeats()

// Signing in may rewrite the address, so the router reads it afterwards.
void startAuth().then(() => createApp(App).use(i18n).use(makeRouter()).mount('#app'))

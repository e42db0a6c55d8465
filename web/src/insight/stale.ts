import type { Schemas } from '@/api/client'
import { language, t } from '@/i18n'

export const whyStale = (reasons: Schemas['Clue']['staleReasons']) =>
  [...reasons, 'advice'].map((name) => t(`stale.${name}`)).join(language() === 'zh' ? '' : ' ')

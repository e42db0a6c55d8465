import type { Schemas } from '@/api/client'

export type Tag = NonNullable<Schemas['Party']['tag']>
export const TAGS: Tag[] = ['family', 'colleague', 'service']

import type { Messages } from '@/i18n'

export default {
  drawing: {
    zoomIn: ['放大', 'Zoom in'],
    zoomOut: ['缩小', 'Zoom out'],
    fit: ['显示全图', 'Fit to the window'],
    image: ['导出图片', 'Export an image'],
  },
} satisfies Messages

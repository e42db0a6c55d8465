import type { GlobalThemeOverrides } from 'naive-ui'

export const FONT = "Inter, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', system-ui, sans-serif"
export const PALETTE = ['#1d5c8f', '#c9822b', '#3f8f78', '#8a67ab', '#8fa3b5', '#b5524a']

export const theme: GlobalThemeOverrides = {
  common: {
    primaryColor: PALETTE[0],
    primaryColorHover: '#2a70a8',
    primaryColorPressed: '#164a74',
    primaryColorSuppl: '#2a70a8',
    infoColor: PALETTE[0],
    successColor: '#23785a',
    warningColor: '#a8650f',
    errorColor: '#b3362c',
    textColor1: '#1b2733',
    textColor2: '#1b2733',
    textColor3: '#5d6b7a',
    placeholderColor: '#8693a1',
    borderColor: '#d3dae2',
    borderRadius: '6px',
    fontFamily: FONT,
    fontSize: '13px',
    fontSizeSmall: '13px',
    fontSizeMedium: '13px',
    heightMedium: '32px',
    fontWeightStrong: '600',
  },
  Card: { titleFontSizeMedium: '15px', borderRadius: '10px' },
  Alert: { padding: '8px 12px', iconMargin: '8px 8px 0 10px', iconSize: '20px', closeMargin: '10px 10px 0 0' },
}

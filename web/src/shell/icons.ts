export {
  CalendarRange as continuous,
  Radar as signals,
  Bookmark as leads,
  Phone as records,
  Clock as heatmap,
  Grid3x3 as matrix,
  ArrowLeftRight as transfers,
  MapPin as meetings,
  Upload as imports,
  Users as parties,
  Settings as settings,
  ScrollText as audit,
} from 'lucide-vue-next'

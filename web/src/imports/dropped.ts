/** A file with the folders that it lay in. */
export interface Dropped {
  file: File
  name: string
}

// Hidden files, Office's lock files, and what a desktop leaves in a folder.
const LITTER = /(^|\/)(\.|~\$|(__macosx|thumbs\.db|desktop\.ini)(\/|$))/i

const wanted = (files: Dropped[]) =>
  files.filter(({ name }) => !LITTER.test(name)).sort((one, other) => (one.name < other.name ? -1 : 1))

async function below(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))
    return [{ file, name: entry.fullPath.replace(/^\//, '') }]
  }
  const [reader, entries] = [(entry as FileSystemDirectoryEntry).createReader(), [] as FileSystemEntry[]]
  // A browser gives a folder's entries a hundred at a time.
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))
    if (!more.length) return (await Promise.all(entries.map(below))).flat()
    entries.push(...more)
  }
}

export const filesChosen = (files: Iterable<File>) =>
  wanted([...files].map((file) => ({ file, name: file.webkitRelativePath || file.name })))

export async function filesDropped({ items }: DataTransfer) {
  // The items are gone after the first wait.
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()]
    return entry?.isDirectory ? below(entry) : file ? [{ file, name: file.name }] : []
  })
  return wanted((await Promise.all(found)).flat())
}

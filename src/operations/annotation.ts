/** A line that GitHub Actions shows beside a file. */
export interface Annotation {
  level: "error" | "warning";
  title: string;
  message: string;
  /** From the repository's top. */
  file?: string;
  line?: number;
}

export function annotationLine({ level, title, message, file, line }: Annotation): string {
  const property = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent);
  const place = file === undefined || line === undefined
    ? ""
    : `file=${property(file.replaceAll("\\", "/"))},line=${line},`;
  const text = message.replace(/[%\r\n]/g, encodeURIComponent);
  return `::${level} ${place}title=${property(title)}::${text}`;
}

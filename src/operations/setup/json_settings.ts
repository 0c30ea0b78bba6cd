import { valueAt, without, withValue } from "./json_edits.ts";
import { differences, SERVER_NAME, type SettingsFormat } from "./settings.ts";

/** Settings whose top-level key `section` holds the servers by name. */
export function jsonSettings(section: string): SettingsFormat {
  const server = [section, SERVER_NAME];
  const read: SettingsFormat["read"] = (file) => valueAt(file, server, "object");
  return {
    read,
    write(file, entry) {
      const present = read(file);
      if (!present) return withValue(file, server, entry);
      return differences(present, entry).reduce(
        (text, [key, value]) => withValue({ ...file, text }, [...server, key], value),
        file.text,
      );
    },
    remove: (file) => read(file) ? without(file, server) : file.text,
  };
}

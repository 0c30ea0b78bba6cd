import { type JsonPath, valueAt, withElement, without, withValue } from "./json_edits.ts";
import {
  type Addition,
  differences,
  SERVER_NAME,
  type SettingsFormat,
  type TextFile,
} from "./settings.ts";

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

/** A text in a list, such as a rule among those that allow something. */
export function listed(description: string, path: JsonPath, value: string): Addition {
  const placeIn = (file: TextFile) => valueAt<unknown[]>(file, path, "array")?.indexOf(value) ?? -1;
  return {
    description,
    add: (file) => placeIn(file) < 0 ? withElement(file, path, value) : file.text,
    remove: (file) => placeIn(file) < 0 ? file.text : without(file, [...path, placeIn(file)]),
  };
}

/** Maps from a key to a list. `Map.groupBy` came only with Node 21. */

export function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export function groupBy<Key, Value>(
  values: Iterable<Value>,
  keyOf: (value: Value) => Key,
): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) addTo(groups, keyOf(value), value);
  return groups;
}

/** Gives a function that tells how often it has been called with a key, this time included. */
export function counter<Key>(): (key: Key) => number {
  const counts = new Map<Key, number>();
  return (key) => counts.set(key, (counts.get(key) ?? 0) + 1).get(key)!;
}

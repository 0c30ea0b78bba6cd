/** A number below 65,521 that tells most texts apart. Web Crypto takes Node 10 ms to load. */
export function smallHash(text: string): number {
  let hash = 0;
  for (const character of text) hash = (hash * 31 + character.codePointAt(0)!) % 65_521;
  return hash;
}

const MIB = 1024 * 1024;

/** Input past one of these is refused at once. */
export const LIMITS = {
  fileBytes: 64 * MIB,
  requestBytes: 32 * MIB,
  titleCharacters: 1000,
  batchOperations: 10_000,
} as const;

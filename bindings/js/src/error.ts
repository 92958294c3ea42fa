const codes = [
  "ok",
  "invalid_argument",
  "stale_handle",
  "out_of_memory",
  "cancelled",
  "bad_data",
  "newer_format",
  "over_limit",
  "not_found",
  "buffer_too_small",
  "no_ground",
  "wrong_state",
  "io_error",
] as const;

/** A wits_status, in words. */
export type ErrorCode = (typeof codes)[number] | "unknown";

export const codeOf = (status: number): ErrorCode => codes[status] ?? "unknown";

/** A call that failed. The object is as it was before the call. */
export class WitsError extends Error {
  override name = "WitsError";

  /** `line` and `column` are from 1 when the fault is in a packed document, and otherwise 0. */
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly line = 0,
    readonly column = 0,
  ) {
    super(message);
  }
}

/** Gives undefined where the call fails for one of those reasons. */
export function unless<T>(reasons: ErrorCode[], call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (error instanceof WitsError && reasons.includes(error.code)) return undefined;
    throw error;
  }
}

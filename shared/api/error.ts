/** The one error that crosses the API: a status, a code for programs and a sentence for people. */

export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }

  toJSON(): { error: { code: string; message: string } } {
    return { error: { code: this.code, message: this.message } };
  }
}

export const invalid = (message: string): ApiError => new ApiError(400, "invalid", message);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Close codes after which a socket should not be opened again. Any other close is worth a retry. */
export const CLOSE_BAD_FRAME = 4400;
export const CLOSE_SIGNED_OUT = 4401;
export const CLOSE_SESSION_GONE = 4404;

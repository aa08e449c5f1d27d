/** Owns all that one measure starts, and ends it in reverse order. */
import { World } from "../../test/harness/world.ts";

export class Scope {
  readonly #endings: (() => unknown)[] = [];

  defer(ending: () => unknown): void {
    this.#endings.push(ending);
  }

  /** A scratch machine, with no server on it yet. */
  machine(): Promise<World> {
    const world = new World();
    this.defer(() => world.stop());
    return world.start();
  }

  async close(): Promise<void> {
    for (let ending; (ending = this.#endings.pop());) await ending();
  }
}

export async function scoped<T>(job: (scope: Scope) => Promise<T>): Promise<T> {
  const scope = new Scope();
  open.add(scope);
  try {
    return await job(scope);
  } finally {
    await scope.close();
    open.delete(scope);
  }
}

const open = new Set<Scope>();

/** For a run that is interrupted. */
export async function closeScopes(): Promise<void> {
  for (const scope of [...open].reverse()) await scope.close();
}

/** An action that a form waits for, and whose error it shows in place. */
import { messageOf } from "../../shared/api/error.ts";

export class Task {
  busy = $state(false);
  problem = $state("");

  async run(action: () => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.problem = "";
    try {
      await action();
    } catch (error) {
      this.problem = messageOf(error);
    } finally {
      this.busy = false;
    }
  }
}

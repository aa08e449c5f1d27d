/** Reports a failed action that has no place of its own to do so. */
import { messageOf } from "../../shared/api/error.ts";

export const toast = $state({ text: "" });

export async function attempt(action: () => Promise<unknown>): Promise<void> {
  toast.text = "";
  try {
    await action();
  } catch (error) {
    toast.text = messageOf(error);
  }
}

/** The steps of a plan. Both CLIs use the same three words for their state. */
import type { Step } from "../../shared/model/entry.ts";
import { objects, string } from "./json.ts";

export function stepStatus(status: unknown): Step["status"] {
  return status === "completed" ? "done" : status === "in_progress" ? "active" : "pending";
}

export function stepsOf(items: unknown, textField: string): Step[] {
  return objects(items).map((item) => ({ text: string(item[textField]) ?? "", status: stepStatus(item.status) }));
}

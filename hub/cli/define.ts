/** How a command is declared. Its code is loaded only when it runs. */
import { type Command, type CommandOptions, InvalidArgumentError } from "commander";
import type { Context } from "./print.ts";

export type Define = <Name extends string>(
  usage: string,
  summary: string,
  load: () => Promise<Record<Name, (context: Context, ...args: never[]) => Promise<void>>>,
  name: Name,
  parent?: Command,
  options?: CommandOptions,
) => Command;

export function definer(program: Command, contextFor: (json: boolean) => Context): Define {
  return (usage, summary, load, name, parent = program, options = {}) =>
    parent
      .command(usage, options)
      .description(summary)
      .action(async (...args: unknown[]) =>
        (await load())[name](contextFor(program.opts().json === true), ...(args as never[])),
      );
}

export function whole(min: number, max: number): (typed: string) => number {
  return (typed) => {
    const value = /^\s*\d+\s*$/.test(typed) ? Number(typed) : NaN;
    if (!(value >= min && value <= max))
      throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
    return value;
  };
}

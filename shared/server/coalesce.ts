/** Runs a job once at a time, folding the calls that arrive meanwhile into one more run. */

/** Each call's promise settles with a run that began after the call. */
export function coalesce(job: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let next: Promise<void> | undefined;
  const run = (): Promise<void> => {
    next = undefined;
    running = job().finally(() => (running = undefined));
    return running;
  };
  return () => next ?? (running ? (next = running.then(run, run)) : run());
}

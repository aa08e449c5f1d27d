/** Svelte's defaults. svelte-check and editors look for this file. */
export default {};

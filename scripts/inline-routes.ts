/** Lets a bundler swap `shared/api/routes.ts` for its value. */
import { routes } from "../shared/api/routes.ts";

export const ROUTES_MODULE = /shared[\\/]api[\\/]routes\.ts$/;
export const ROUTES_SOURCE = `export const routes = ${JSON.stringify(routes)};`;

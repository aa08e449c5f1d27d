/** The OpenAPI description of a table. */
import { z } from "zod";
import type { Operation, Operations } from "./operation.ts";

const ErrorReply = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

function schemaOf(type: z.ZodType, io: "input" | "output"): z.core.JSONSchema.BaseSchema {
  const schema = z.toJSONSchema(type, { io });
  delete schema.$schema;
  return schema;
}

const json = (schema: object): object => ({ "application/json": { schema } });

function describe(id: string, operation: Operation): object {
  const { properties = {}, required = [] } = schemaOf(operation.input, "input");
  const inPath = (name: string): boolean => operation.path.includes(`{${name}}`);
  const inBody = (name: string): boolean => operation.method === "POST" && !inPath(name);
  const pathFields = [...operation.path.matchAll(/\{(\w+)\}/g)].map(([, name = ""]) => [name, { type: "string" }]);
  const fields = Object.entries({ ...(Object.fromEntries(pathFields) as object), ...properties });
  const body = {
    type: "object",
    properties: Object.fromEntries(fields.filter(([name]) => inBody(name))),
    required: required.filter(inBody),
  };
  const content = operation.output === "image" ? { "image/*": {} } : json(schemaOf(operation.output, "output"));
  return {
    operationId: id,
    summary: operation.summary,
    "x-scope": operation.scope,
    ...(operation.scope === "public" && { security: [] }),
    parameters: fields
      .filter(([name]) => !inBody(name))
      .map(([name, schema]) => ({
        name,
        in: inPath(name) ? "path" : "query",
        required: inPath(name) || required.includes(name),
        schema,
      })),
    ...(operation.method === "POST" && { requestBody: { content: json(body) } }),
    responses: {
      200: { description: "Done", content },
      default: { description: "An error", content: json({ $ref: "#/components/schemas/Error" }) },
    },
  };
}

export function openapi(operations: Operations, version: string): Record<string, unknown> {
  const paths: Record<string, Record<string, object>> = {};
  for (const [id, operation] of Object.entries(operations)) {
    (paths[operation.path] ??= {})[operation.method.toLowerCase()] = describe(id, operation);
  }
  return {
    openapi: "3.1.0",
    info: { title: "tmuster", version },
    paths,
    security: [{ bearer: [] }],
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      schemas: { Error: schemaOf(ErrorReply, "output") },
    },
  };
}

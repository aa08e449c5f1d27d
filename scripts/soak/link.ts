/** A loopback TCP relay that stands for the network between the hub and one node. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

type Loss = "nothing" | "replies" | "everything";

export class Link {
  url = "";
  #loss: Loss = "nothing";
  #refusing = false;
  /** A connection that has lost bytes stays so, since TCP never goes on past a hole. */
  readonly #connections = new Map<Socket, Loss>();
  readonly #server = createServer({ noDelay: true }, (hub) => this.#carry(hub));

  constructor(private readonly port: number) {}

  async start(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  /** Resets every connection, and each new one until `mend`. */
  reset(): void {
    this.#refusing = true;
    for (const hub of this.#connections.keys()) hub.resetAndDestroy();
  }

  swallow(loss: Loss): void {
    this.#loss = loss;
    for (const [hub, before] of this.#connections) if (before !== "everything") this.#connections.set(hub, loss);
  }

  mend(): void {
    [this.#loss, this.#refusing] = ["nothing", false];
  }

  stop(): void {
    this.reset();
    this.#server.close();
  }

  #carry(hub: Socket): void {
    hub.on("error", () => undefined);
    if (this.#refusing) return void hub.resetAndDestroy();
    const node = connect({ host: "127.0.0.1", port: this.port, noDelay: true }).on("error", () => undefined);
    const loss = (): Loss | undefined => this.#connections.get(hub);
    this.#connections.set(hub, this.#loss);
    hub.on("data", (bytes) => loss() !== "everything" && node.write(bytes));
    node.on("data", (bytes) => loss() === "nothing" && hub.write(bytes));
    node.on("close", () => loss() === "nothing" && hub.end());
    hub.on("close", () => {
      node.destroy();
      this.#connections.delete(hub);
    });
  }
}

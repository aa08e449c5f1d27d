<!-- @component Changes a node's address or proxy. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { NodeInfo } from "../../../shared/model/node.ts";
  import { hub } from "../../app/api.svelte.ts";
  import Ask from "./Ask.svelte";
  import Field from "./Field.svelte";

  const { node, onclose }: { node: NodeInfo; onclose: () => void } = $props();
  const before = untrack(() => ({ url: node.url ?? "", proxy: node.proxy ?? "" }));
  let { url, proxy } = $state(before);

  // The page never gets a proxy's password, so one that is sent back unchanged would lose it.
  const save = (): Promise<NodeInfo> =>
    hub.editNode({ name: node.name, url, proxy: proxy.trim() === before.proxy ? undefined : proxy });
</script>

<Ask title="Address of {node.name}" verb="Check and save" act={save} {onclose}>
  <Field
    label="Address"
    bind:value={url}
    required
    data-first
    hint="It is saved only if the same machine answers there."
  />
  <Field label="Proxy" bind:value={proxy} placeholder="None" hint="socks5://HOST:PORT or http://HOST:PORT" />
</Ask>

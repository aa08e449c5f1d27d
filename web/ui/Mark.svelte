<!-- @component The small sign of a state. Each differs in shape as well as in colour. -->
<script lang="ts" module>
  export type Tone = "ask" | "new" | "bad" | "busy" | "idle" | "ended" | "away" | "good";
</script>

<script lang="ts">
  const { tone }: { tone: Tone } = $props();
</script>

<span class={tone} aria-hidden="true"></span>

<style>
  span {
    display: inline-block;
    flex: none;
    width: 9px;
    height: 9px;
    border-radius: 50%;
  }
  .ask {
    border-radius: 2px;
    background: var(--ask-mark);
    rotate: 45deg;
    scale: 0.92;
  }
  .new {
    background: var(--new);
  }
  .bad {
    border-radius: 2px;
    background: var(--bad);
  }
  .idle,
  .ended {
    border: 1.5px solid var(--dim);
    opacity: 0.55;
  }
  .ended {
    border-radius: 2px;
  }
  .away {
    border: 1.5px dotted var(--dim);
  }
  .good {
    background: var(--busy);
  }
  .busy {
    border: 1.5px solid var(--busy);
    border-top-color: transparent;
    scale: 1.15;
    animation: turn 1.4s linear infinite;
  }
  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>

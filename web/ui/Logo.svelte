<!-- @component The product's sign and name. -->
<script lang="ts">
  const ICON = "./icon.svg";
</script>

<span><img src={ICON} alt="" />tmuster</span>

<style>
  span {
    display: inline-flex;
    align-items: center;
    gap: 0.55em;
    font-size: 1.15em;
    font-weight: 620;
    letter-spacing: -0.015em;
  }
  img {
    width: 1.45em;
    height: 1.45em;
  }
</style>

/** Starts the dashboard. */
import { mount } from "svelte";
import "../ui/fonts.css";
import "../ui/tokens.css";
import "../ui/base.css";
import { followViewport } from "../ui/screen.ts";
import { forgetOld } from "../ui/storage.ts";
import App from "./App.svelte";

followViewport();
mount(App, { target: document.body });
forgetOld();

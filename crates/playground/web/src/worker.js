// Runs launches away from the page. It is sent the compiled module, and then a link for each.

import { start } from "./engine.js";

/** @type {ReturnType<typeof start>} */
let started;

onmessage = async ({ data }) => {
  if (typeof data !== "string") return void (started = start(data));
  try {
    postMessage((await started)({ ask: "run", link: data }));
  } catch (error) {
    postMessage({ crash: String(error) });
  }
};

// Calls into the WebAssembly, as src/boundary.rs lays down.

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<(request: object) => any>}
 */
export async function start(module) {
  const { exports } = await WebAssembly.instantiate(module);
  const { memory, warplab_mailbox, warplab_reply } = /** @type {any} */ (exports);
  const mailbox = (/** @type {number} */ length) => {
    // The call may grow the memory, which replaces its buffer.
    const address = warplab_mailbox(length) >>> 0;
    return new Uint8Array(memory.buffer, address, length);
  };
  return (request) => {
    const bytes = new TextEncoder().encode(JSON.stringify(request, wellFormed));
    mailbox(bytes.length).set(bytes);
    return JSON.parse(new TextDecoder().decode(mailbox(warplab_reply())));
  };
}

/** Rust takes no half of a surrogate pair. @type {(key: string, value: unknown) => unknown} */
const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);

// The core behind `crtlab serve`. The offline page has `web/host.js` in place of this.

import { address } from "./dom.js";

/** @type {Host} */
export const host = {
  isDevice: false,
  carried: "",
  copy: null,
  files: null,

  async send(body, { signal, onProgress }) {
    const headers = { Authorization: `Bearer ${encodeURIComponent(address().get("token") ?? "")}` };
    try {
      const response = await fetch("ask", { method: "POST", headers, body, signal });
      let answer;
      for await (const line of lines(response)) {
        answer = JSON.parse(line);
        if (answer.progress) onProgress?.(answer.progress);
      }
      if (!answer.progress) return { ...answer, isUnreached: response.status === 401 };
    } catch {
      // However it failed, there is no answer.
    }
    const cure = "Start `crtlab serve` again, and open the address that it prints";
    return { refused: [{ cause: "The workbench has stopped", cure }], isUnreached: true };
  },
};

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const whole = piece.value.split("\n");
    whole[0] = rest + whole[0];
    rest = whole.pop() ?? "";
    yield* whole.filter(Boolean);
  }
}

// Shows a page of the report in a frame, with no flicker.

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/**
 * The new page loads behind the old one, and takes over its place and its selectors' choices.
 * @type {(holder: HTMLElement, page: string, onKey: (event: KeyboardEvent) => void) => void}
 */
export function showPage(holder, page, onKey) {
  if (page === (shown.get(holder) ?? "")) return;
  shown.set(holder, page);
  const drop = (/** @type {HTMLIFrameElement} */ frame) => {
    URL.revokeObjectURL(frame.src.split("#")[0]);
    frame.remove();
  };
  [...holder.querySelectorAll("iframe")].filter((own) => !page || own.className).forEach(drop);
  if (!page) return;
  const [old, frame] = [holder.querySelector("iframe"), document.createElement("iframe")];
  const hash = old?.contentWindow?.location.hash ?? "";
  const src = URL.createObjectURL(new Blob([page], { type: "text/html" })) + (hash.includes("=") ? hash : "");
  const onload = () => {
    frame.contentWindow?.scrollTo(0, old?.contentWindow?.scrollY ?? 0);
    frame.className = "";
    // Save and undo work there too.
    frame.contentWindow?.addEventListener("keydown", onKey);
    if (old) drop(old);
  };
  holder.append(Object.assign(frame, { src, onload, title: "Results", className: "loading" }));
}

// Shows a page of the report in a frame, with no flicker. It is given as text: were the workbench
// opened from a file, a frame with an address of its own would be closed to it.

/**
 * The new page loads behind the old one, and takes over its place and its selectors' choices.
 * @type {(holder: HTMLElement, page: string, onKey: (event: KeyboardEvent) => void) => void}
 */
export function showPage(holder, page, onKey) {
  const frames = [...holder.querySelectorAll("iframe")];
  if (page === (frames.at(-1)?.srcdoc ?? "")) return;
  frames.filter((own) => !page || own.className).forEach((own) => own.remove());
  if (!page) return;
  const [old, frame] = [holder.querySelector("iframe"), document.createElement("iframe")];
  const onload = () => {
    const inner = /** @type {Window} */ (frame.contentWindow);
    // The report keeps its choices, and finds its sections, by an address that it does not have here.
    inner.history.replaceState = () => {};
    for (const link of inner.document.querySelectorAll("a")) {
      link.onclick = () => (inner.document.getElementById(link.hash.slice(1))?.scrollIntoView(), false);
    }
    old?.contentDocument?.querySelectorAll("select").forEach((own) => chooseAlike(own, inner.document));
    inner.scrollTo(0, old?.contentWindow?.scrollY ?? 0);
    frame.className = "";
    // Save and undo work there too.
    inner.addEventListener("keydown", onKey);
    old?.remove();
  };
  holder.append(Object.assign(frame, { srcdoc: page, onload, title: "Results", className: "loading" }));
}

/** @type {(old: HTMLSelectElement, page: Document) => void} */
function chooseAlike(old, page) {
  const select = [...page.querySelectorAll("select")].find((own) => own.name === old.name);
  const option = [...(select?.options ?? [])].find((own) => own.text === old.selectedOptions[0]?.text);
  // One that was never touched shows whatever now leads.
  if (!option || old.selectedOptions[0].defaultSelected || option.selected) return;
  option.selected = true;
  select?.dispatchEvent(new Event("change", { bubbles: true }));
}

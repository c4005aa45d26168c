// What the browser keeps between visits.

/**
 * A browser may have no storage, or no room.
 * @type {<T>(use: (storage: Storage) => T) => T | undefined}
 */
export function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** What the browser would not take. It lasts until the page is closed. @type {Map<string, string>} */
const unkept = new Map();

const PROBE = "crtlab probe";
const hasStorage = Boolean(stored((storage) => (storage.setItem(PROBE, ""), storage.removeItem(PROBE), true)));

export const isKeeping = () => hasStorage && unkept.size === 0;

/** @type {(key: string) => string} */
export const recall = (key) => unkept.get(key) ?? stored((storage) => storage.getItem(key)) ?? "";

/** @type {(key: string, text: string) => void} */
export function remember(key, text) {
  if (stored((storage) => (storage.setItem(key, text), true))) unkept.delete(key);
  else unkept.set(key, text);
}

/** Whether closing the page would lose what was put under `key`. @type {(key: string) => boolean} */
export const isUnkept = (key) => unkept.has(key);

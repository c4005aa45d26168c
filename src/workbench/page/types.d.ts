// What the core sends and takes, as `src/workbench/` writes it.

/** The core makes these, and the page adds only `text` or what the grid has to say. */
type Edit = { do: string; [key: string]: unknown };
/** A row, a column, and what was typed there. */
type Typing = [number, number, string];
type Texts = Record<string, string>;

interface Draft { path: string; files: Texts }
interface OnDisk { digest: string; text: string | null }
interface Look { variant?: string | null; table?: string | null }
interface Fault { cause: string; cure: string; file?: string | null; line?: number | null; place?: string | null; isWarning?: boolean; inputs?: string[] }
interface Progress { share: number | null; words: string }

interface Button { label: string; edit: Edit }
type Adder = { label: string; suggest: string; edit: Edit } | { label: string; options: Button[] };
interface Field {
  label: string;
  help: string;
  kind: "flag" | "number" | "choice" | "text" | "wide" | "paragraph";
  value: string;
  usual: string;
  options: string[];
  suggest: string;
  spare: boolean;
  edit: Edit;
  remove: Edit | null;
  fault: string | null;
}
interface Card { title: string; note: string; fault: string | null; fields: Field[]; cards: Card[]; buttons: Button[]; adders: Adder[] }
interface Forms { legend: Card | null; setup: Card[]; variants: Card[]; targets: Card[]; sweep: Card[]; lists: Record<string, string[][]> }

interface Cell { text: string; isHeading?: boolean; isFixed?: boolean; inPlay?: boolean; isMadeUp?: boolean; was?: string; fault?: string }
interface Sheet {
  title: string;
  lead: string;
  standIn: boolean;
  isMarked: boolean;
  lines: Cell[][];
  chances: { title: string; lines: string[][] } | null;
  notes: string[];
  legend: [string, string][];
  understood: Sheet | null;
}
interface Tables {
  variants: string[];
  tables: { id: string; title: string; standIn: boolean }[];
  usual: string | null;
  offers: Button[];
  sheet: Sheet | null;
}

interface View {
  draft: Draft;
  /** Changes whenever anything that the results rest on does. */
  stamp: string;
  read: Record<string, OnDisk>;
  look: Look;
  title: string | null;
  faults: Fault[];
  warnings: Fault[];
  variants: string[];
  hasCases: boolean;
  forms: Forms | null;
  tables: Tables | null;
  texts: { name: string; path: string | null; text: string }[];
  downloads: { what: string; label: string }[];
}

interface Proposal { label: string; page: string; text?: string; variant?: string; sheet?: Sheet | null }
interface Study { page?: string; warnings?: Fault[]; proposals?: Proposal[] }
interface Named { name: string; title: string }
interface TableText { name: string; csv: string }

/** One or two plans for a question. `files` came with a link or a copy. */
interface SetUp { question: string; plans: Texts[]; files: Texts; isCut?: boolean }
interface Piece { kind: "fixed" | "number" | "flag" | "choice" | "text"; label: string; value: string; usual: string; options: string[]; range: [number, number] | null }
interface Line { label: string; pieces: Piece[]; isItem: boolean }
interface Input {
  name: string;
  label: string;
  help: string;
  heading: string | null;
  isSpare: boolean;
  isTable: boolean;
  /** Another input, without which it means nothing. */
  needs: string | null;
  control: { lines: Line[]; more: Line[]; guess: string | null };
}
interface Figure { text: string; note: string | null; chance: number | null }
interface Figures {
  kind: "sheet";
  columns: string[];
  parts: { heading: string; rows: { label: string; isIndented: boolean; cells: Figure[] }[] }[];
}
type Part =
  | Figures
  | { kind: "chart"; rows: string[][] }
  | { kind: "title" | "heading" | "paragraph" | "notice" | "stand-in"; text: string };

/** The answer to each `ask`. */
interface Answers {
  start: { folder: string; scenarios: Named[]; examples: (Named & { game: string })[]; kept: Kept[] };
  example: Draft;
  sheets: { sheets: TableText[] };
  begin: Draft;
  view: View;
  study: Study;
  download: { name: string; base64: string };
  save: { saved: Record<string, OnDisk>; changed: Record<string, OnDisk> };
  keep: object;
  adopt: Draft;
  export: Answers["download"];
  import: { files: Texts; setUps: string[]; skipped: string[] };
  games: { games: { group: string; title: string; questions: Named[] }[]; tables: string[] };
  controls: { question: string; about: string; isScenario: boolean; plans: Texts[]; fields: Input[][] };
  /** Of the files that were read, it cannot be asked without `needs`. `tables` are the owner's. */
  odds: { faults: Fault[]; parts: Part[]; brief: Figures | null; needs: Texts; tables: Texts };
}

// The page's own.

interface Watch { signal?: AbortSignal; onProgress?: (progress: Progress) => void }

/** Where the core runs. */
interface Host {
  /** The folder is the browser's storage. */
  isDevice: boolean;
  /** The set-up that this copy of the page was saved with, as a link has it. */
  carried: string;
  /** The page, carrying a set-up. */
  copy: ((link: string) => string) | null;
  /** The saved files, where there is no other way to remove one. */
  files: { list(): string[]; remove(path: string): void } | null;
  /** JSON to its answer, which may be `refused`. */
  send(request: string, watch: Watch): Promise<any>;
}

interface Router {
  /** The address of a screen. */
  link(words: Texts | string): string;
  redraw(): void;
  /** Shows the screen anew, once the folder has changed. */
  reload(): void;
}

/** One thing that the user did. With nothing in it, the draft is only read again. */
interface Step {
  edit?: Edit;
  /** New texts for some files. */
  texts?: Texts;
  look?: Look;
  travel?: "past" | "future";
  /** Steps with one key are the same piece of typing. */
  key?: string;
}

/** A draft as it is stored, with the steps that the core has not yet answered. */
interface Kept extends Draft { seen: Texts; queue: Step[]; look: Look; isTouched: boolean; time?: number }

interface Tag { tag: string; props: Record<string, unknown>; children: Child[] }
type Child = Tag | string | null | undefined | false;

// The types that the scripts' JSDoc comments name. Only `make check` reads this file.

type Tags = HTMLElementTagNameMap;
type Selector = keyof Tags | `${keyof Tags}.${string}`;
type ElementOf<S> = S extends `${infer Tag}.${string}` ? ElementOf<Tag> : S extends keyof Tags ? Tags[S] : HTMLElement;
type Child = Node | string | number | false | null | Child[];
type Handler<K extends keyof HTMLElementEventMap, E> = (event: HTMLElementEventMap[K] & { target: E }) => void;
type Handlers<E> = { [K in keyof HTMLElementEventMap as `on${K}`]: Handler<K, E> } & { onenter: Handler<"keydown", E> };
type Extras = { class: string; label: string; key: string; style: Record<string, string | number> };
type Properties<E> = Partial<Omit<E, keyof Handlers<E> | keyof Extras> & Handlers<E> & Extras>;
type Content<E> = [(Properties<E> | Child)?, ...Child[]];
type Button = (
  content: Child,
  onclick: Handler<"click", HTMLElement>,
  more?: Properties<Tags["button"]>,
) => Tags["button"];

/** What a part's script is given. Every listener ends with the view, which aborts `signal`. */
interface View {
  model: import("@anywidget/types").AnyModel;
  el: HTMLElement;
  signal: AbortSignal;
  /** JupyterLab's connection to the kernel. A saved page has none. */
  kernel?: { status: string; connectionStatus: string; statusChanged: Signal; connectionStatusChanged: Signal };
  /** Call the Python handler of this name. */
  send(action: string, fields?: object, buffers?: ArrayBuffer[]): void;
  /** Call `show` with a trait's value, now and whenever it changes. */
  follow(trait: string, show: (value) => void): void;
  /** Call `act` with each message that Python sends. */
  hear(act: (message, buffers: DataView<ArrayBuffer>[]) => void): void;
}

type Signal = Record<"connect" | "disconnect", (slot: () => void) => void>;

interface Window {
  Plotly: unknown;
  /** The loading of plotly.js, which all figures share. */
  samekindPlotly?: Promise<unknown>;
}

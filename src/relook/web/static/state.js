// What is open, and the events by which the parts of the page tell each other of changes.

// id: the history's entry. files: [{ name, pages, key }]. shown: { file, page }. pages: what was read, by keyOf.
export const state = { id: null, files: [], shown: { file: 0, page: 1 }, pages: new Map() };

const events = new EventTarget();
export const on = (name, listener) => events.addEventListener(name, ({ detail }) => listener(detail));
export const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

export const keyOf = ({ file, page }) => `${file}/${page}`;
export const base = () => `/app/documents/${state.id}`;
export const urlOf = ({ file, page }) => `${base()}/files/${file}/pages/${page}`;
export const places = () => state.files.flatMap(({ pages }, file) => Array.from({ length: pages }, (_, at) => ({ file, page: at + 1 })));
export const fileNamed = (name) => state.files.findIndex((file) => file.name === name);
export const whereIs = ({ file, page }) =>
  [state.files.length > 1 && state.files[file].name, state.files[file].pages > 1 && `page ${page}`].filter(Boolean).join(", ");

// Corrections are saved one after another, and whatever reads them waits for all.
let saving = Promise.resolve();
export function save(change) {
  const saved = saving.then(change);
  saving = saved.catch(() => {});
  return saved;
}
export const saved = () => saving;

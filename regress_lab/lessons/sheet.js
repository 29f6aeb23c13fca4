// A student's answers, kept in their browser, so that all its tabs share one record.
// The app and the site both use it. An attempt is as in sheet.py.

const higher = (one, other) =>
  (one.right - other.right || one.shown - other.shown || one.tries - other.tries) > 0;

// In a frame on another site, storage can throw. The answers then last until a reload.
function stored(kind, use) {
  try {
    return use(window[kind]);
  } catch {
    return undefined;
  }
}

// `changed` hears of what another tab does: with true if it has cleared the sheet.
function openSheet(fingerprint, kind, changed) {
  const name = `regress-lab sheet ${fingerprint}`;
  const attempts = new Map();
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== name) return;
    if (newValue === null) attempts.clear();
    changed(newValue === null);
  });
  return {
    // Joins these attempts with the stored ones, and returns them all.
    join(own = []) {
      const kept = stored(kind, (storage) => [...JSON.parse(storage.getItem(name)).attempts]) ?? [];
      for (const each of [...kept, ...own]) {
        const key = `${each?.code} ${each?.question}`;
        if (each?.code && (!attempts.has(key) || higher(each, attempts.get(key)))) attempts.set(key, each);
      }
      const all = [...attempts.keys()].sort().map((key) => attempts.get(key));
      if (all.length) stored(kind, (storage) => storage.setItem(name, JSON.stringify({ format: 2, attempts: all })));
      return all;
    },
    clear() {
      attempts.clear();
      stored(kind, (storage) => storage.removeItem(name));
    },
  };
}

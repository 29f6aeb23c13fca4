// Keeps the server's copy of a sheet and the browser's in step. sheets.py puts sheet.js before this.
const FIRST_FORMAT = "regress-lab answers";

export default function ({ data, setTriggerValue }) {
  const { fingerprint, storage, clearedAt } = data;
  const tab = ((window.regressLabSheets ??= {})[fingerprint] ??= {});
  tab.sheet ??= openSheet(fingerprint, storage, (cleared) => {
    tab.cleared ||= cleared;
    tab.tell?.();
  });
  if (clearedAt && clearedAt !== tab.clearedAt) {
    tab.clearedAt = clearedAt;
    tab.sheet.clear();
    stored("sessionStorage", (storage) => storage.removeItem(FIRST_FORMAT));
  }
  const isKnown = (each) =>
    data.attempts.some((own) => own.code === each.code && own.question === each.question && !higher(each, own));
  const tell = () => {
    const { cleared = false } = tab;
    const attempts = tab.sheet.join(cleared ? [] : data.attempts);
    const first = data.wantsFirst && stored("sessionStorage", (storage) => storage.getItem(FIRST_FORMAT));
    // The server passes over what it cannot read, so the same news is told only once.
    const news = (cleared || first || !attempts.every(isKnown)) && JSON.stringify([data, attempts, cleared]);
    if (news && news !== tab.told) setTriggerValue("kept", { fingerprint, attempts, cleared, first });
    Object.assign(tab, { told: news, cleared: false });
  };
  (tab.tell = tell)();
  return () => tab.tell === tell && Object.assign(tab, { tell: undefined, told: undefined });
}

// A reload starts a new session on the server, so this tab keeps a copy of the answers.
const NAME = "regress-lab answers";

export default function ({ data, setTriggerValue }) {
  if (data.sheets) window.regressLabAnswers = data.sheets;
  try {
    if (data.sheets) sessionStorage.setItem(NAME, data.sheets);
    else window.regressLabAnswers ??= sessionStorage.getItem(NAME);
  } catch {
    // A frame on another site may have no storage. The copy then lasts until a reload.
  }
  if (!data.sheets && data.asking && window.regressLabAnswers) {
    setTriggerValue("kept", window.regressLabAnswers);
  }
}

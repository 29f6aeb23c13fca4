// A reload starts a new session on the server, so this tab keeps a copy of the answers.
const NAME = "regress-lab answers";

export default function ({ data, setTriggerValue }) {
  const kept = sessionStorage.getItem(NAME);
  if (data.sheets) sessionStorage.setItem(NAME, data.sheets);
  else if (kept && data.asking) setTriggerValue("kept", kept);
}

// Checks answers against what lessons/checking.py accepts, and keeps the student's record.

// Each number that a response can mean, as `readings` has it in Python.
function readings(response) {
  const text = response.split(/[=≈~]/).pop().normalize("NFKC").replace(/[−–]/g, "-");
  const bare = text.replace(/ ?[$€£¥%] ?/g, "").trim();
  const numbers = [[".", ","], [",", "."]].flatMap(([point, group]) => {
    const whole = `([1-9]\\d{0,2}([${group}' ]\\d{3})+|\\d+)`;
    const digits = `(${whole}([${point}]\\d+)?|[${point}]\\d+|\\d+\\.)`;
    if (!new RegExp(`^[-+]?${digits}(e[-+]?\\d{1,3})?$`, "i").test(bare)) return [];
    return Number(bare.replace(new RegExp(`[${group}' ]`, "g"), "").replace(point, "."));
  });
  return text.includes("%") ? numbers.flatMap((n) => [n, Number((n / 100).toFixed(12))]) : numbers;
}

// "right" or "wrong", or the name of a reason to ask again.
function judge(response, { options, ranges, close }) {
  if (!response) return "empty";
  if (options.length) return options.includes(response) ? "right" : "wrong";
  const typed = readings(response);
  if (!typed.length) return "no number";
  if (typed.some((n) => ranges.some(([low, high]) => low <= n && n <= high))) return "right";
  return typed.some((n) => close.includes(n)) ? "close" : "wrong";
}

function csvCell(value) {
  // A spreadsheet would run such text as a formula.
  const text = String(value).replace(/^(?![+-]?[\d.,]*(e[+-]?\d+)? ?%?$)(?=\s*[=+\-@]|[\t\r])/i, "'");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// What a tab held in format 1, which named an exercise by its position. See lessons/record.py.
function fromFirstFormat(name, patterns) {
  const places = stored("sessionStorage", (storage) => JSON.parse(storage.getItem(name))) ?? {};
  return Object.entries(places).flatMap(([place, old]) => {
    const fits = ([code, pattern]) => code.split("/")[0] === place.split("/")[1] && new RegExp(`^${pattern}$`).test(old.question);
    const [code] = Object.entries(patterns).find(fits) ?? [];
    const named = old.question.match(/(\d+) (?:forward )?folds|leave-one-out/);
    return code ? { ...old, code, folds: named ? (named[1] ?? "loo") : "", right: old.right && !old.shown } : [];
  });
}

// Returns a function that brings the guess and the exercises on the page to life.
function createSheet({ fingerprint, file, columns, rows, guesses, firstKey, patterns }) {
  const firstName = `regress-lab answers ${location.pathname} ${firstKey}`;
  const sheet = openSheet(fingerprint, "localStorage", wireAll);
  sheet.join(fromFirstFormat(firstName, patterns));
  const best = (code) => sheet.join().filter((each) => each.code === code).reduce((top, each) => (!top || higher(each, top) ? each : top), null);
  const blank = { question: "", folds: "", response: "", right: false, tries: 0, shown: false };
  const score = () => (document.getElementById("score").textContent = rows.filter((row) => best(row.code)?.right).length);

  function download() {
    const saved = new Date().toISOString().replace(/\.\d+/, "");
    const filled = rows.map((row) => {
      const { question, response, right, shown, tries, folds } = best(row.code) ?? blank;
      const result = right ? "right" : shown ? "answer shown" : "wrong";
      const tried = tries ? { question, answer: response, result, tries, folds } : {};
      const cells = { ...row, ...tried, saved, guess: best(guesses[row.step - 1])?.response ?? "" };
      return columns.map((name) => cells[name]);
    });
    saveFile(file, `\ufeff${[columns, ...filled].map((row) => `${row.map(csvCell)}\r\n`).join("")}`);
  }

  function wireGuess(form) {
    const guess = best(form.dataset.guess);
    form.className = `stack st-key-guess${guess ? "" : "_awaited"}`;
    form.querySelector(".controls").hidden = Boolean(guess);
    form.querySelector("strong.given").textContent = guess?.response ?? "";
    form.querySelector("strong.given").parentElement.hidden = !guess?.response;
    form.querySelector(".skipped").hidden = guess?.response !== "";
    document.querySelector(".st-key-step_shows")?.toggleAttribute("hidden", !guess);
    form.onsubmit = (event) => {
      event.preventDefault();
      const typed = form.elements.guess?.value.trim();
      const response = event.submitter.hasAttribute("value") ? event.submitter.value : typed || undefined;
      if (response !== undefined) sheet.join([{ ...blank, code: form.dataset.guess, response, tries: 1 }]);
      wireGuess(form);
    };
  }

  function wire(form) {
    const { code, question, folds, accepted } = JSON.parse(form.dataset.exercise);
    const now = () => sheet.join().find((each) => each.code === code && each.question === question) ?? { ...blank, code, question };
    const reply = (which) => {
      const { right, shown, tries, response } = now();
      const replies = [which ?? (right ? "right" : shown ? "shown" : tries && "wrong"), !right && best(code)?.right && "elsewhere"];
      for (const each of form.querySelectorAll("[data-reply]")) each.hidden = !replies.includes(each.dataset.reply);
      form.querySelector("[data-reply=stays] strong").textContent = response;
      score();
    };
    if (now().tries) form.elements.response.value = now().response;
    form.onsubmit = (event) => {
      event.preventDefault();
      const response = form.elements.response.value.trim();
      const [attempt, verdict] = [now(), judge(response, accepted)];
      if (verdict !== "right" && verdict !== "wrong") return reply(verdict);
      if (attempt.right && verdict === "wrong") return reply("stays");
      const right = verdict === "right";
      const tries = attempt.tries + (right || response !== attempt.response);
      if (!attempt.right && !attempt.shown) sheet.join([{ ...attempt, folds, response, right, tries }]);
      return reply();
    };
    form.querySelector(".show").onclick = () => {
      sheet.join([{ ...now(), shown: true }]);
      reply();
    };
    reply();
  }

  function clear() {
    if (!confirm("Clear your answers on this data from this browser? That cannot be undone.")) return;
    sheet.clear();
    stored("sessionStorage", (storage) => storage.removeItem(firstName));
    document.querySelectorAll("main form").forEach((form) => form.reset());
    wireAll();
  }

  function wireAll() {
    score();
    document.querySelectorAll("[data-guess]").forEach(wireGuess);
    document.querySelectorAll("[data-exercise]").forEach(wire);
    document.getElementById("download").onclick = download;
    document.getElementById("clear").onclick = clear;
  }

  return wireAll;
}

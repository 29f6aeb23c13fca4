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

// Returns a function that brings the exercises on the page to life.
function createSheet({ key, file, columns, rows }) {
  const name = `regress-lab answers ${location.pathname} ${key}`;
  // In a frame on another site, storage can throw. The answers then last until a reload.
  const stored = (use) => {
    try {
      return use(sessionStorage);
    } catch {
      return undefined;
    }
  };
  const attempts = stored((storage) => JSON.parse(storage.getItem(name))) ?? {};
  const resultOf = ({ shown, right }) => (shown ? "answer shown" : right ? "right" : "wrong");

  function save() {
    stored((storage) => storage.setItem(name, JSON.stringify(attempts)));
    const right = rows.filter(([place]) => attempts[place] && resultOf(attempts[place]) === "right");
    document.getElementById("score").textContent = right.length;
  }

  function download() {
    const filled = rows.map(([place, blank]) => {
      const tried = attempts[place];
      if (!tried) return blank;
      return [...blank.slice(0, -4), tried.question, tried.response, resultOf(tried), tried.tries];
    });
    saveFile(file, `\ufeff${[columns, ...filled].map((row) => `${row.map(csvCell)}\r\n`).join("")}`);
  }

  function wire(form) {
    const { place, question, accepted } = JSON.parse(form.dataset.exercise);
    const fresh = { question, response: "", right: false, tries: 0, shown: false };
    const attempt = attempts[place]?.question === question ? attempts[place] : fresh;
    const standing = () => (attempt.right ? "right" : attempt.shown ? "shown" : attempt.tries && "wrong");
    const reply = (which = standing()) => {
      for (const each of form.querySelectorAll("[data-reply]")) each.hidden = each.dataset.reply !== which;
      save();
    };
    form.elements.response.value = attempt.response;
    form.onsubmit = (event) => {
      event.preventDefault();
      const response = form.elements.response.value.trim();
      const verdict = judge(response, accepted);
      if (verdict !== "right" && verdict !== "wrong") return reply(verdict);
      const tries = attempt.tries + (response !== attempt.response);
      attempts[place] = Object.assign(attempt, { response, right: verdict === "right", tries });
      return reply();
    };
    form.querySelector(".show").onclick = () => {
      attempt.shown = true;
      reply();
    };
    reply();
  }

  return () => {
    document.querySelectorAll("[data-exercise]").forEach(wire);
    document.getElementById("download").onclick = download;
    save();
  };
}

// Users' text reaches the document only as text nodes.
const byId = (id) => document.getElementById(id);
const percent = (risk) => `${Math.round(100 * risk)}%`;

let model = null;
let results = [];

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

async function ask(path, body, type) {
  const headers = body === undefined ? {} : { "Content-Type": type };
  if (byId("key").value) headers.Authorization = `Bearer ${byId("key").value}`;
  const response = await fetch(path, { method: body === undefined ? "GET" : "POST", headers, body });
  if (response.ok) return response;
  if (response.status === 401) {
    byId("key-form").hidden = false;
    byId("key").focus();
    throw new Error(byId("key").value ? "That API key is wrong." : "This service needs an API key.");
  }
  // A proxy's refusal may not be JSON.
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `The service answered ${response.status}.`);
}

async function report(task) {
  byId("problem").textContent = "";
  byId("status").textContent = "Working…";
  try {
    byId("status").textContent = await task();
  } catch (error) {
    byId("status").textContent = "";
    byId("problem").textContent = error.message;
  }
}

async function loadModel() {
  model = await (await ask("model")).json();
  byId("key-form").hidden = true;
  const options = Object.entries(model.methods).map(([name, passes]) => {
    const label = name.replaceAll("_", " ") + (passes > 1 ? ` (${passes} passes)` : "");
    return new Option(label, name, false, name === model.method);
  });
  byId("method").replaceChildren(...options);
  byId("sensitivity").value = Math.round(100 * (1 - model.manifest.thresholds.minor));
  return "";
}

// A spreadsheet puts quotes around a cell that has a line break, and doubles those inside it.
function cells(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/g)) {
    rows.at(-1).push(plain ?? (/[\t\n]/.test(quoted) ? quoted.replaceAll('""', '"') : `"${quoted}"`));
    if (!end) break;
    if (end === "\n") rows.push([]);
  }
  return rows;
}

// The last line break ends a cell. Any before it are blank cells.
function column(id) {
  return cells(byId(id).value.replace(/\n$/, "")).map((row) => row.join("\t"));
}

function pairedColumns() {
  const sides = ["source", "translation"].map(column);
  const [sources, translations] = sides;
  const filled = Math.max(...sides.map((side) => side.findLastIndex((cell) => cell.trim()) + 1));
  if (sides.some((side) => side.length < filled)) {
    throw new Error(`The source has ${sources.length} lines, and the translation has ${translations.length}.`);
  }
  return sources.slice(0, filled).map((source, index) => [source, translations[index]]);
}

function filledFields(id) {
  return [...new FormData(byId(id))].filter(([, value]) => value.trim());
}

function pastedSegments() {
  const rows = byId("translation").value.trim() ? pairedColumns() : cells(byId("source").value);
  const languages = Object.fromEntries(filledFields("text-form"));
  return rows.flatMap((row, index) => {
    if (!row.join("").trim()) return [];
    if (row.length !== 2) {
      throw new Error(`Add a translation, or paste exactly two columns: row ${index + 1} has ${row.length}.`);
    }
    return [{ id: index + 1, source: row[0], translation: row[1], ...languages }];
  });
}

async function highlight() {
  if (!model) await loadModel();
  results = [];
  draw();
  const body = JSON.stringify({ segments: pastedSegments(), method: byId("method").value });
  results = (await (await ask("highlight", body, "application/json")).json()).results;
  draw();
  return `${results.length} ${results.length === 1 ? "segment" : "segments"} checked.`;
}

async function upload(output) {
  if (!model) await loadModel();
  const [file] = byId("file").files;
  if (file.size > model.limits.max_body_bytes) {
    throw new Error(`A file may have ${model.limits.max_body_bytes.toLocaleString("en")} bytes. Use the command line.`);
  }
  const given = filledFields("file-form");
  const query = new URLSearchParams([["name", file.name], ["output", output], ["method", byId("method").value], ...given]);
  const response = await ask(`review?${query}`, file, "application/octet-stream");
  const [answer, notices] = [await response.blob(), response.headers.get("Qelens-Notices")];
  const download = output === "page" ? `${file.name}.html` : file.name.replace(/\.\w+$/, ".qelens$&");
  const link = element("a", { href: URL.createObjectURL(answer), download });
  link.click();
  URL.revokeObjectURL(link.href);
  return `Saved ${download}.` + (notices ? ` In reading it, qelens ${decodeURIComponent(notices)}.` : "");
}

// The service's own spans, less or more the words that the slider has moved past.
function spansAt(threshold, words, spans) {
  const usual = model.manifest.thresholds.minor;
  const untouched = threshold === Math.round(100 * usual) / 100;
  if (untouched) return spans;
  const within = (word) => (span) => span.start < word.end && word.start < span.end;
  const rules = spans.filter((span) => span.kind !== "model");
  const risky = words.filter((word) => {
    const clearedByRule = word.risk >= usual && !spans.some(within(word));
    return word.risk >= threshold && !clearedByRule && !rules.some(within(word));
  });
  const severity = (word) => spans.find(within(word))?.severity ?? "minor";
  const marked = risky.map((word) => ({ ...word, kind: "model", severity: severity(word) }));
  return [...rules, ...marked].sort((first, second) => first.start - second.start);
}

function markedText(text, spans) {
  const characters = [...text]; // offsets count code points, and strings count UTF-16 units
  const slice = (start, end) => characters.slice(start, end).join("");
  const nodes = [];
  let reached = 0;
  for (const span of spans) {
    const start = Math.max(reached, span.start);
    if (span.end <= start) continue;
    const properties = { className: span.severity, title: `${span.severity}: ${span.kind}` };
    nodes.push(slice(reached, start), element("mark", properties, slice(start, span.end)));
    reached = span.end;
  }
  return [...nodes, slice(reached)];
}

// A browser would go by the first letter, which may be a tag's or a Latin name's.
function direction(words) {
  const lettered = words.filter((word) => /^\p{L}/u.test(word.text));
  const leftward = lettered.filter((word) => /^[\u0590-\u08ff\ufb1d-\ufefc]/.test(word.text));
  return leftward.length && (leftward[0] === lettered[0] || 2 * leftward.length >= lettered.length) ? "rtl" : "auto";
}

function riskList(label, words) {
  const items = words.map((word) =>
    element("div", {}, element("dt", {}, word.text), element("dd", {}, percent(word.risk))));
  return element("dl", { dir: direction(words), ariaLabel: label }, ...items);
}

function draw() {
  byId("findings").hidden = !results.length;
  byId("signature").textContent = results[0]?.model ?? "";
  byId("results").replaceChildren(...results.map((result) => {
    const item = byId("result").content.cloneNode(true);
    item.querySelector("h2").textContent = result.error
      ? `${result.id}. Not scored: ${result.error}`
      : `${result.id}. Score ${Math.round(result.score)} of 100`;
    item.querySelector(".risks").append(riskList("Source", result.source_words), riskList("Translation", result.words));
    item.querySelector("details").open = results.length === 1;
    return item;
  }));
  if (results.length) mark();
}

function mark() {
  const threshold = (100 - byId("sensitivity").value) / 100;
  const meaning = `Marks words with a risk of ${percent(threshold)} or more`;
  byId("threshold").textContent = byId("sensitivity").ariaValueText = meaning;
  [...byId("results").children].forEach((item, index) => {
    const result = results[index];
    const remarks = [];
    for (const [side, words, given] of [
      ["source", result.source_words, result.source_spans],
      ["translation", result.words, result.spans],
    ]) {
      const spans = spansAt(threshold, words, given);
      item.querySelector(`.${side}`).dir = direction(words);
      item.querySelector(`.${side}`).replaceChildren(...markedText(result[side], spans));
      // In words as well, since screen readers pass over marks.
      for (const { severity, kind, text } of spans) {
        const rule = kind === "model" ? "" : ` (${kind.replaceAll("_", " ")})`;
        remarks.push(`${severity === "major" ? "Major" : "Minor"} in the ${side}${rule}: `, element("bdi", {}, text), ". ");
      }
    }
    item.querySelector(".remarks").replaceChildren(...remarks, result.warnings.join(" "));
  });
}

function onSubmit(id, task) {
  let running = false; // a disabled button would lose the keyboard's focus
  byId(id).addEventListener("submit", async (event) => {
    event.preventDefault();
    if (running) return;
    running = true;
    await report(() => task(event.submitter.value));
    running = false;
  });
}

onSubmit("key-form", () => loadModel().finally(() => model && byId("source").focus()));
onSubmit("text-form", highlight);
onSubmit("file-form", upload);
byId("sensitivity").addEventListener("input", mark);
report(loadModel);

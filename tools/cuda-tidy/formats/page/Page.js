// Draws the report from the JSON in the page. Every string of the data reaches
// the document through `make`, as text.

/**
 * A place has a line and a column only if it has a file.
 * @typedef {{file?: string, line: number, column: number,
 *   endLine?: number, endColumn?: number}} Place
 * @typedef {Required<Place> & {text: string}} Replacement
 * @typedef {Place & {message: string, fix: Replacement[]}} Remark
 * @typedef {Remark & {check: string, level: string, category: string,
 *   targets: string[], notes: Remark[]}} Finding
 * @typedef {{text: string, marked?: boolean}[]} Line
 * @typedef {{category: string, check: string, file: string,
 *   target: string}} Filter
 * @typedef {Node | string | false} Child
 */

/**
 * @type {{analysed: number, baselined: number, unlaunched: number,
 *   findings: Finding[], targets: string[],
 *   categories: {id: string, title: string}[],
 *   notAnalysed: {file: string, message: string}[],
 *   uninstantiated: {name: string, file: string, line: number}[],
 *   sources: Record<string, Record<number, string>>}}
 */
const data = JSON.parse(byId("data").textContent);

const PAGE_SIZE = 25;
const LIST_STEP = 10;
const SUGGESTED_FILES = 50;
const LONG_DIFF = 16;
const LONG_TEXT = 400;
const NOT_ANALYSED = "cuda-tidy-not-analysed";
const NO_TARGET = "No target";
const RACE =
  /^thread (\d+|\(.+?\)) (\w+) here(, in the iteration before,)? what thread (\d+|\(.+?\)) then (\w+)$/;
// These would be unseen, or would reorder the text around them.
const UNSEEN = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const titles = new Map(
  data.categories.map((c) => [
    c.id,
    c.title[0].toUpperCase() + c.title.slice(1),
  ]),
);
const ranks = new Map(data.categories.map((c, rank) => [c.id, rank]));
/** @param {Finding} f */
const rankOf = (f) =>
  2 * (ranks.get(f.category) ?? ranks.size) + (f.level === "error" ? 0 : 1);
// The files that were not analysed come first, and have a list of their own.
const findings = data.findings
  .slice(data.notAnalysed.length)
  .sort((a, b) => rankOf(a) - rankOf(b));

/** @param {Finding} f */
const targetsOf = (f) => (f.targets.length > 0 ? f.targets : [NO_TARGET]);
const byCategory = group(findings, (f) => [f.category]);
const byCheck = group(findings, (f) => [f.check]);
const byFile = group(findings, (f) => (f.file ? [f.file] : []));
const byTarget = group(findings, targetsOf);
const targets = [...new Set([...data.targets, ...byTarget.keys()])];

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
function control(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, value);
  for (const child of children)
    if (child)
      element.append(typeof child === "string" ? visible(child) : child);
  return element;
}

/** @param {string} text */
function visible(text) {
  return text.replace(UNSEEN, (character) => {
    const code = character.charCodeAt(0).toString(16).toUpperCase();
    return `<U+${code.padStart(4, "0")}>`;
  });
}

/**
 * @param {Finding[]} list
 * @param {(f: Finding) => string[]} keysOf
 */
function group(list, keysOf) {
  /** @type {Map<string, Finding[]>} */
  const groups = new Map();
  for (const f of list)
    for (const key of keysOf(f))
      if (!groups.get(key)?.push(f)) groups.set(key, [f]);
  return groups;
}

/** @param {number} count */
function digits(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${digits(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {{file?: string, line?: number, column?: number}} place */
function placeOf({ file, line, column }) {
  const text = [file, line, column].filter(Boolean).join(":");
  return text !== "" && make("code", { class: "place" }, text);
}

// Source text

/**
 * Columns count code points, and JavaScript's own indices do not.
 * @param {string} text
 * @param {number} from
 * @param {number} to
 */
function columns(text, from, to) {
  return [...text].slice(from - 1, to - 1).join("");
}

/**
 * One generated line can be megabytes long.
 * @param {string} text
 */
function shortened(text) {
  const all = [...text];
  if (all.length <= LONG_TEXT) return text;
  const kept = LONG_TEXT / 2;
  return [...all.slice(0, kept), " … ", ...all.slice(-kept)].join("");
}

/**
 * The style sheet draws the number and the sign, so copying leaves them out.
 * @param {"same" | "here" | "removed" | "added"} kind
 * @param {number | ""} number
 * @param {Line} line
 */
function row(kind, number, line) {
  const code = make(
    kind === "removed" ? "del" : kind === "added" ? "ins" : "span",
    {},
  );
  for (const { text, marked } of line)
    if (text) code.append(make(marked ? "mark" : "span", {}, shortened(text)));
  return make("div", { class: `row ${kind}`, "data-line": `${number}` }, code);
}

/**
 * @param {Place} place
 * @param {number} context lines on either side
 */
function snippet(place, context) {
  const { file = "", line, column, endLine = line } = place;
  const box = make("div", { class: "code" });
  for (let at = line - context; at <= line + context; at++) {
    const text = data.sources[file]?.[at];
    if (text === undefined) continue;
    if (at < line || at > endLine) {
      box.append(row("same", at, [{ text }]));
      continue;
    }
    const from = at === line ? column : 1;
    const to = at === endLine ? (place.endColumn ?? from) : Infinity;
    box.append(
      row("here", at, [
        { text: columns(text, 1, from) },
        { text: columns(text, from, to), marked: true },
        { text: columns(text, to, Infinity) },
      ]),
    );
  }
  return box.hasChildNodes() && box;
}

/**
 * The lines that some replacements touch, before and after them.
 * @param {Replacement[]} edits in order, each on the line where the last ends
 */
function rewrite(edits) {
  const source = data.sources[edits[0].file] ?? {};
  /** @type {Line[][]} */
  const [before, after] = [[[]], [[]]];
  let [line, column] = [edits[0].line, 1];

  /** @type {(toLine: number, toColumn: number) => string[]} */
  const take = (toLine, toColumn) => {
    const texts = [];
    for (; line < toLine; line++, column = 1)
      texts.push(columns(source[line] ?? "", column, Infinity));
    texts.push(columns(source[line] ?? "", column, toColumn));
    column = toColumn;
    return texts;
  };
  /** @type {(texts: string[], marked: boolean, ...sides: Line[][]) => void} */
  const put = (texts, marked, ...sides) => {
    for (const side of sides)
      for (const [index, text] of texts.entries()) {
        if (index > 0) side.push([]);
        side[side.length - 1].push({ text, marked });
      }
  };

  for (const edit of edits) {
    put(take(edit.line, edit.column), false, before, after);
    put(take(edit.endLine, edit.endColumn), true, before);
    put(edit.text.split(/\r\n|\r|\n/), true, after);
  }
  put(take(line, Infinity), false, before, after);
  return { before, after };
}

/**
 * The changes of a fix, without the lines that come out as they were.
 * @param {Replacement[]} fix in the order of file and place
 */
function hunksOf(fix) {
  /** @type {Replacement[][]} */
  const runs = [];
  for (const [index, edit] of fix.entries()) {
    const last = fix[index - 1];
    if (last?.file !== edit.file || last.endLine < edit.line) runs.push([]);
    runs[runs.length - 1].push(edit);
  }
  /** @param {Line | undefined} line */
  const textOf = (line) => line?.map((piece) => piece.text).join("");
  return runs.map((edits) => {
    let { file, line } = edits[0];
    const { before, after } = rewrite(edits);
    /** @param {number} at */
    const agree = (at) =>
      before.length > 0 && textOf(before.at(at)) === textOf(after.at(at));
    while (agree(-1)) for (const side of [before, after]) side.pop();
    // The line past the file's end is not there to agree with.
    for (; agree(0) && data.sources[file]?.[line] !== undefined; line++)
      for (const side of [before, after]) side.shift();
    return { file, line, before, after };
  });
}

/**
 * @param {string} title
 * @param {Remark} remark
 */
function diff(title, { fix, file: home }) {
  if (fix.length === 0) return false;
  const box = make("div", { class: "code" });
  const hunks = hunksOf(fix);
  let drawn = 0;
  for (const [index, { file, line, before, after }] of hunks.entries()) {
    /** @type {(kind: "same" | "removed", at: number, pieces?: Line) => void} */
    const old = (kind, at, pieces) => {
      const text = data.sources[file]?.[at];
      if (text !== undefined && at > drawn)
        box.append(row(kind, at, pieces ?? [{ text }]));
      drawn = Math.max(drawn, at);
    };
    if (file !== (hunks[index - 1]?.file ?? home)) {
      box.append(make("div", { class: "gap" }, file));
      drawn = 0;
    } else if (index > 0 && line - 1 > drawn + 1) {
      box.append(make("div", { class: "gap" }, "⋯"));
    }
    old("same", line - 1);
    for (const [n, pieces] of before.entries())
      old("removed", line + n, pieces);
    for (const pieces of after) box.append(row("added", "", pieces));
    const [next, end] = [hunks[index + 1], line + before.length];
    if (next?.file !== file || next.line > end) old("same", end);
  }
  /** @param {string} kind */
  const count = (kind) => box.getElementsByClassName(kind).length;
  const summary = make(
    "summary",
    {},
    title,
    make("span", { class: "plus" }, ` +${count("added")}`),
    make("span", { class: "minus" }, ` −${count("removed")}`),
  );
  const details = make("details", { class: "diff" }, summary, box);
  details.open = count("row") <= LONG_DIFF;
  return details;
}

// Findings

/**
 * @param {Finding} later
 * @param {Remark} earlier
 */
function race(later, earlier) {
  const [, first, did, looped, second, does] = RACE.exec(earlier.message) ?? [];
  /** @type {(thread: string, action: string, place: Place) => Node} */
  const access = (thread, action, place) =>
    make(
      "figure",
      {},
      make(
        "figcaption",
        {},
        make("span", {}, make("b", {}, `Thread ${thread}`), ` ${action}`),
        placeOf(place),
      ),
      snippet(place, 2),
    );
  return make(
    "div",
    { class: "race" },
    access(first, looped ? `${did}, in the iteration before` : did, earlier),
    access(second, `then ${does}`, later),
  );
}

/**
 * @param {Remark} note
 * @param {Finding} f
 */
function noteItem(note, f) {
  const isElsewhere =
    note.file !== f.file || note.line !== f.line || note.column !== f.column;
  return make(
    "li",
    {},
    make("p", {}, make("span", {}, note.message), isElsewhere && placeOf(note)),
    diff("Suggestion", note) || (isElsewhere && snippet(note, 0)),
  );
}

/** @param {Finding} f */
function card(f) {
  const earlier = f.notes.find((note) => RACE.test(note.message));
  const notes = make("ul", { class: "notes" });
  for (const note of f.notes)
    if (note !== earlier) notes.append(noteItem(note, f));
  return make(
    "article",
    { "data-category": f.category },
    make("h3", {}, f.message),
    make(
      "p",
      { class: "about" },
      make("b", { class: "category" }, titles.get(f.category) ?? f.category),
      f.level !== "warning" && make("b", { class: "level" }, f.level),
      placeOf(f),
      make("code", { class: "check" }, f.check),
      f.targets.length > 0 && make("code", {}, f.targets.join(" ")),
    ),
    earlier ? race(f, earlier) : snippet(f, 2),
    notes.hasChildNodes() && notes,
    diff("Fix", f),
  );
}

let matching = findings;
let page = 1;

/** @param {number} wanted */
function showPage(wanted) {
  const pages = Math.max(1, Math.ceil(matching.length / PAGE_SIZE));
  page = Math.min(Math.max(1, Math.trunc(wanted) || 1), pages);
  const start = (page - 1) * PAGE_SIZE;
  const shown = matching.slice(start, start + PAGE_SIZE);
  byId("findings").replaceChildren(...shown.map(card));

  const range = `${digits(start + 1)} to ${digits(start + shown.length)} of `;
  byId("shown").textContent =
    shown.length === 0
      ? "No finding matches these filters."
      : (pages > 1 ? range : "") + counted(matching.length, "finding");
  byId("pager").hidden = pages === 1;
  byId("pages").textContent = `of ${digits(pages)}`;
  control("page").value = `${page}`;
  control("page").max = `${pages}`;
  control("previous").disabled = page === 1;
  control("next").disabled = page === pages;
}

const FILTERS = /** @type {const} */ (["category", "check", "file", "target"]);

function applyFilters() {
  const [category, check, file, target] = FILTERS.map((f) => control(f).value);
  const named = [...byFile.keys()].filter((path) => path.includes(file));
  // A whole path means that file alone, although it may be part of others.
  const files = new Set(byFile.has(file) ? [file] : named);
  matching = findings.filter(
    (f) =>
      (!category || f.category === category) &&
      (!check || f.check === check) &&
      (!file || files.has(f.file ?? "")) &&
      (!target || targetsOf(f).includes(target)),
  );
  byId("files").replaceChildren(
    ...named
      .slice(0, SUGGESTED_FILES)
      .map((value) => make("option", { value })),
  );
  showPage(1);
}

/** @param {Partial<Filter>} filter */
function setFilters(filter) {
  for (const name of FILTERS) control(name).value = filter[name] ?? "";
  applyFilters();
}

function goToResults() {
  byId("results-title").focus({ preventScroll: true });
  byId("results").scrollIntoView();
}

function drawControls() {
  /** @type {(id: string, keys: string[], groups: typeof byCheck) => void} */
  const fill = (id, keys, groups) => {
    byId(id).append(make("option", { value: "" }, "All"));
    for (const value of keys) {
      const name = (id === "category" && titles.get(value)) || value;
      const count = digits(groups.get(value)?.length ?? 0);
      byId(id).append(make("option", { value }, `${name} (${count})`));
    }
  };
  fill("category", [...byCategory.keys()], byCategory);
  fill("check", [...byCheck.keys()].sort(), byCheck);
  fill("target", targets, byTarget);

  /** @param {number} wanted */
  const turnTo = (wanted) => {
    showPage(wanted);
    goToResults();
  };
  byId("filters").oninput = applyFilters;
  byId("clear").onclick = () => setFilters({});
  byId("skip").onclick = goToResults;
  byId("previous").onclick = () => turnTo(page - 1);
  byId("next").onclick = () => turnTo(page + 1);
  byId("page").onchange = () => turnTo(control("page").valueAsNumber);
}

// The overview

/**
 * @param {Partial<Filter>} filter
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
function filterButton(filter, attributes, ...children) {
  const button = make("button", { type: "button", ...attributes }, ...children);
  button.onclick = () => {
    setFilters(filter);
    goToResults();
  };
  return button;
}

function drawCategories() {
  for (const [category, title] of titles) {
    const count = byCategory.get(category)?.length ?? 0;
    const button = filterButton(
      { category },
      { "data-category": category },
      make("span", {}, title),
      make("b", {}, digits(count)),
    );
    button.disabled = count === 0;
    button.style.setProperty("--share", `${(100 * count) / findings.length}%`);
    byId("categories").append(button);
  }
}

function drawTargets() {
  const head = make("tr", {}, make("th", { scope: "col" }, "Check"));
  for (const target of targets)
    head.append(make("th", { scope: "col" }, target));
  const body = make("tbody", {});
  for (const [category, list] of byCategory) {
    // Stock clang-tidy has hundreds of checks, so they share a row.
    const rows = group(list, (f) => [category === "other" ? "" : f.check]);
    // An unfinished analysis is no fault of a target.
    rows.delete(NOT_ANALYSED);
    for (const [check, found] of rows) {
      let name = check || (titles.get(category) ?? category);
      // The same check may have a row further up.
      if (category === "pedantic") name += " (pedantic)";
      const cells = group(found, targetsOf);
      const line = make("tr", { "data-category": category });
      line.append(make("th", { scope: "row" }, name));
      for (const target of targets) {
        const count = cells.get(target)?.length ?? 0;
        const title = `${counted(count, "finding")}: ${name}, ${target}`;
        const filter = { category, check, target };
        const cell = count && filterButton(filter, { title }, digits(count));
        line.append(make("td", {}, cell || "–"));
      }
      body.append(line);
    }
  }
  byId("targets").append(make("thead", {}, head), body);
}

/**
 * Lists one kind of thing that was not judged, a few at a time.
 * @param {string} title
 * @param {{file?: string, line?: number, message: string}[]} items
 */
function drawUnjudged(title, items) {
  const list = make("ul", {});
  const more = make("button", { type: "button" });
  const extend = () => {
    const start = list.childElementCount;
    for (const item of items.slice(start, start * 4 + LIST_STEP))
      list.append(make("li", {}, placeOf(item), " ", item.message));
    const left = items.length - list.childElementCount;
    more.textContent = `Show more (${digits(left)} left)`;
    more.hidden = left === 0;
  };
  more.onclick = extend;
  extend();
  byId("unjudged").append(make("h3", {}, title), list, more);
}

function drawVerdict() {
  const unfinished = byCheck.get(NOT_ANALYSED) ?? [];
  const functions = group(unfinished, (f) => [
    `${f.file}:${f.line}:${f.column}`,
  ]);
  if (data.notAnalysed.length > 0)
    drawUnjudged(
      `${counted(data.notAnalysed.length, "file")} not analysed`,
      data.notAnalysed.map(({ file, message }) => ({
        file,
        message: message.replace(/^this file was not analysed: /, ""),
      })),
    );
  if (functions.size > 0)
    drawUnjudged(
      `${counted(functions.size, "function")} not analysed in full`,
      unfinished,
    );
  if (data.uninstantiated.length > 0)
    drawUnjudged(
      `${counted(data.uninstantiated.length, "kernel template")} that no analysed file instantiates`,
      data.uninstantiated.map((t) => ({ ...t, message: t.name })),
    );
  if (data.unlaunched > 0)
    drawUnjudged(
      `${counted(data.unlaunched, "finding")} left out, in kernels that nothing launches`,
      [{ message: "The option Strict shows them." }],
    );
  const isWhole = !byId("unjudged").querySelector("h3");
  byId("unjudged").hidden = isWhole;

  const noun = data.baselined > 0 ? "new finding" : "finding";
  let verdict = findings.length
    ? counted(findings.length, noun)
    : `No ${noun}s`;
  if (byFile.size > 0) verdict += ` in ${counted(byFile.size, "file")}`;
  if (!isWhole) verdict += ", and some code was not judged";
  else if (data.analysed + findings.length === 0)
    verdict = "No file was analysed";
  else if (findings.length === 0) byId("verdict").className = "clean";
  byId("verdict").textContent = verdict;
  document.title = `cuda-tidy: ${verdict}`;

  const fixable = findings.filter((f) => f.fix.length > 0).length;
  byId("facts").textContent = [
    `${counted(data.analysed, "file")} analysed`,
    data.targets.length > 0 && `for ${data.targets.join(", ")}`,
    findings.length > 0 && `· ${digits(fixable)} fixable`,
    data.baselined > 0 && `· ${digits(data.baselined)} more in the baseline`,
  ]
    .filter(Boolean)
    .join(" ");
}

drawVerdict();
if (findings.length > 0) {
  drawCategories();
  drawTargets();
  drawControls();
  applyFilters();
} else {
  for (const id of ["skip", "overview", "results"]) byId(id).hidden = true;
}
byId("report").hidden = false;

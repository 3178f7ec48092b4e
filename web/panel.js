// Turns what nodes/host/displays.py sends into elements. Strings only ever become text nodes.
import { api } from "../../scripts/api.js";

export function element(tag, className = "", ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter((child) => child != null && child !== false));
  return made;
}

export const notice = (className, text) => element("p", `pico-notice ${className}`, text);

const address = (file) => api.apiURL(`/view?${new URLSearchParams(file)}`);
const picture = (file) => Object.assign(element("img"), { src: address(file), draggable: false });
const button = (label, title, onclick) => Object.assign(element("button", "", label), { title, onclick });
const fold = (summary, ...inside) => element("details", "", element("summary", "", summary), ...inside);

// The words come first, and the pictures take the room that is left.
export function resultParts({ pico, images = [] }, rendered, actions) {
  const words = element("div", "pico-words", ...pico.flatMap((panel) => wordsOf(panel, actions)));
  const ranking = pico.flatMap((panel) => panel.ranking ?? []);
  if (ranking.length) return [words, previews(ranking, rendered, actions)];
  const untouched = pico.flatMap((panel) => panel.untouched ?? []).map(({ filename }) => filename);
  const shown = images.filter(({ filename }) => !untouched.includes(filename)).map(pictureLink);
  return shown.length ? [words, element("div", "pico-pictures", ...shown)] : [words];
}

function wordsOf({ concepts = [], lines, details = [], prompt, editable, ranking, untouched = [] }, actions) {
  const mark = (index, text) => {
    const marked = element("mark", "", text);
    marked.style.background = concepts[index].colour;
    marked.title = `${index + 1}: ${concepts[index].name}`;
    return marked;
  };
  const chips = concepts.map(({ name }, index) => mark(index, `${index + 1}: ${name}`));
  const piece = ({ text, concept }) => (concept == null ? text : mark(concept, text));
  const line = ({ text, concept }) =>
    element("p", "", ...(concepts[concept] ? [mark(concept, concept + 1), " "] : []), text);
  const edit = () =>
    button("Edit concepts", "Copy these into the concepts box, to correct them", () =>
      actions.edit(editable),
    );
  const [first, ...rest] = lines.map(line);
  if (!prompt) first?.classList.add("pico-headline");

  return [
    editable ? element("p", "pico-chips", edit(), ...chips) : null,
    first,
    untouched.length > 0 && element("p", "pico-chips", ...untouched.map(saveButton)),
    ...rest,
    prompt && element("p", "pico-prompt", ...prompt.map(piece)),
    ranking && fold("Seeds and scores", rankingTable(ranking, chips)),
    ...details.map(({ summary, lines }) => fold(summary, ...lines.map((text) => line({ text })))),
  ];
}

function pictureLink(file) {
  const link = { href: address(file), target: "_blank", title: "Open at full size", draggable: false };
  return Object.assign(element("a", "", picture(file)), link);
}

function saveButton(file, index, all) {
  const label =
    all.length > 1 ? `Save untouched image ${index + 1} of ${all.length}` : "Save the untouched image";
  const link = Object.assign(element("a"), { href: address(file), download: "PiCo_untouched.png" });
  return button(label, "Download the image as it was before PiCo changed it", () => link.click());
}

function previews(ranking, rendered, actions) {
  const tile = ({ seed, preview, passed, outcome }, index) => {
    if (!preview) return null;
    const caption = element("span", passed ? "pico-passed" : "pico-wrong", `#${index + 1} ${outcome}`);
    const made = button(picture(preview), `Render seed ${seed}. ${outcome}`, () => actions.render(seed));
    made.append(caption);
    made.ariaPressed = rendered.includes(seed);
    return made;
  };
  const tiles = ranking.map(tile);
  const hint = element("p", "pico-hint", "Click a preview to render it. Rendered ones are framed.");
  return element("div", "pico-previews", tiles.some(Boolean) && hint, ...tiles);
}

function rankingTable(ranking, chips) {
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const rows = ranking.map(({ seed, score, peaks, outcome }, index) =>
    row("td", [index + 1, seedButton(seed), score, ...peaks, outcome]),
  );
  const heading = row("th", ["#", "seed (click to copy)", "score", ...chips, "check"]);
  return element("table", "", element("thead", "", heading), element("tbody", "", ...rows));
}

function seedButton(seed) {
  const made = element("button", "pico-seed", seed);
  made.onclick = async () => {
    made.dataset.outcome = (await copy(made)) ? "copied" : "press Ctrl+C";
  };
  made.onblur = () => delete made.dataset.outcome;
  return made;
}

async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    return true;
  } catch {
    // A page served over plain HTTP from another machine has no clipboard API.
    getSelection().selectAllChildren(source);
    return document.execCommand("copy");
  }
}

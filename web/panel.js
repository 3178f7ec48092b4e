// Turns what nodes/host/displays.py sends into elements. Strings only ever become text nodes.

export function element(tag, className = "", ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function panelParts({ concepts, prompt, editable, ranking, lines }, onEdit) {
  const mark = (index, text) => {
    const marked = element("mark", "", text);
    marked.style.background = concepts[index].colour;
    marked.title = `${index + 1}: ${concepts[index].name}`;
    return marked;
  };
  const chips = concepts.map(({ name }, index) => mark(index, `${index + 1}: ${name}`));
  const piece = ({ text, concept }) => (concept == null ? text : mark(concept, text));
  const line = ({ text, concept }) =>
    element("p", "", ...(concept == null ? [] : [mark(concept, concept + 1), " "]), text);

  return [
    prompt && element("p", "pico-prompt", ...prompt.map(piece)),
    editable && element("p", "pico-chips", ...chips, editButton(() => onEdit(editable))),
    ...lines.map(line),
    ranking && rankingTable(ranking, chips),
  ].filter(Boolean);
}

function editButton(onclick) {
  const title = "Copy these into the concepts box, to correct them";
  return Object.assign(element("button", "", "Edit concepts"), { title, onclick });
}

function rankingTable(ranking, chips) {
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const rows = ranking.map(({ seed, score, peaks }, index) =>
    row("td", [index + 1, seedButton(seed), score, ...peaks]),
  );
  const heading = row("th", ["#", "seed (click to copy)", "score", ...chips]);
  return element("table", "", element("thead", "", heading), element("tbody", "", ...rows));
}

function seedButton(seed) {
  const button = element("button", "pico-seed", seed);
  button.onclick = async () => {
    button.dataset.outcome = (await copy(button)) ? "copied" : "press Ctrl+C";
  };
  button.onblur = () => delete button.dataset.outcome;
  return button;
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

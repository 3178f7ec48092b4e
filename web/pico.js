// Gives the nodes a panel that shows their last result. They work the same without it.
import { api } from "../../scripts/api.js";
import { app } from "../../scripts/app.js";
import { fillConcepts, renderSeed } from "./actions.js";
import { element, notice, resultParts } from "./panel.js";
import {
  allNodes,
  errorOf,
  fetchResults,
  newestJob,
  noteOutput,
  renderedSeeds,
  resultOf,
} from "./results.js";
import { whyStale } from "./staleness.js";

// The panel's least height, and what it says before the first run. Other nodes get one to show an error.
const PANELS = {
  PiCoAuto: [340, "Run to see what was checked, and what was fixed."],
  PiCoCheck: [340, "Run to see what is right and what is wrong."],
  PiCoRepair: [340, "Run to see what was repaired."],
  PiCoConceptLora: [200, "Run to see which character got this LoRA."],
  PiCoConceptParser: [130, "Run to see the concepts. To run this node alone, select it and press its ▶."],
  PiCoNoiseScorer: [300, "Run to see the previews, best first. Click one to render it."],
  PiCoPickNoise: [70, "Run to see the seed."],
  PiCoReferringMaskControl: [110, "Run to see what the control did."],
  PiCoKSampler: [280, "Run to see the check of the image, and what the control did."],
  PiCoConceptMasks: [260, "Run to see the masks."],
  PiCoRoleCheck: [170, "Run to see whether the roles may come out reversed."],
  PiCoCountCaptions: [130, "Run to see what was counted."],
};
const ERROR_HEIGHT = 150;
const WIDTH = 320;
const panels = new WeakMap(); // by node
const frames = new Map(); // by node id, in the graph on screen

function addPanel(node, height) {
  const content = element("div", "pico-content");
  const frame = element("div", "pico-panel", content);
  frame.style.setProperty("--pico-height", `${height}px`);
  // Nodes 2.0 gives the wheel to the canvas, unless the focus is in an element marked so.
  content.tabIndex = 0;
  content.dataset.captureWheel = "true";

  // ComfyUI saves widget values by position. One flag keeps the panel out of the prompt, one out of the file.
  const options = { serialize: false, hideInPanel: true, getMinHeight: () => height };
  const widget = node.addDOMWidget("pico_panel", "pico_panel", frame, options);
  widget.serialize = false;
  const size = [...node.size];
  node.setSize([Math.max(size[0], WIDTH), Math.max(size[1], node.computeSize()[1])]);
  const remove = () => {
    node.removeWidget(widget);
    node.setSize(size);
    panels.delete(node);
  };
  panels.set(node, { frame, content, remove });
}

// After an undo, Nodes 2.0 goes on showing the element of the node that was replaced.
function takeOverFrame(node) {
  if (node.graph !== app.canvas.graph) return;
  const [old, { frame }] = [frames.get(String(node.id)), panels.get(node)];
  if (old?.isConnected && !frame.isConnected) old.replaceWith(frame);
  frames.set(String(node.id), frame);
}

function draw(node, workflow) {
  const [, hint] = PANELS[node.comfyClass] ?? [];
  const error = errorOf(node);
  if (!hint && !error) return panels.get(node)?.remove();
  if (!panels.has(node)) addPanel(node, ERROR_HEIGHT);
  takeOverFrame(node);

  const result = error ? null : resultOf(node);
  const stale = result && whyStale(node, result.job, workflow);
  const rendered = result && renderedSeeds(result);
  // Drawing the same again would lose the scroll position, an open fold, and a click in progress.
  const panel = panels.get(node);
  const state = JSON.stringify([error, result?.job.id, result?.output, stale, rendered]);
  if (panel.state === state) return;
  panel.state = state;

  const actions = {
    edit: (text) => fillConcepts(node, text),
    render: (seed) => renderSeed(node, result, seed),
  };
  const parts = result ? resultParts(result.output, rendered, actions) : [];
  if (error) parts.push(notice("pico-error", error));
  else if (stale) parts.unshift(notice("pico-stale", stale));
  else if (!result) parts.push(element("p", "pico-hint", hint));
  const previews = () => panel.content.querySelector(".pico-previews");
  const scrolled = previews()?.scrollTop;
  panel.content.replaceChildren(...parts);
  // After a click, the preview that was chosen stays in view.
  if (result?.job.graph[result.key].inputs.chosen_seed) previews()?.scrollTo(0, scrolled);
}

const ourNodes = () => allNodes().filter((node) => node.comfyClass?.startsWith("PiCo"));

function drawAll() {
  const workflow = newestJob() && app.rootGraph.serialize();
  for (const node of ourNodes()) draw(node, workflow);
}

function refresh() {
  if (ourNodes().length) fetchResults().then(drawAll);
}

let typingTimer;

function onTyping() {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(drawAll, 300);
}

// The panel shows them, so the node need not.
function hideImages(output) {
  if (output?.pico) output.images = [];
}

function onExecuted({ detail }) {
  if (!detail.output?.pico) return;
  noteOutput(detail);
  hideImages(detail.output);
  refresh();
}

app.registerExtension({
  name: "PiCo.Panels",
  init() {
    const href = new URL("pico.css", import.meta.url);
    document.head.append(Object.assign(element("link"), { rel: "stylesheet", href }));
    api.addEventListener("executed", onExecuted);
    api.addEventListener("status", refresh); // A job has started or ended.
    api.addEventListener("graphChanged", drawAll);
    document.addEventListener("input", onTyping); // The frontend notices typing only at the next click.
  },
  nodeCreated(node) {
    if (!Object.hasOwn(PANELS, node.comfyClass)) return;
    const [height, hint] = PANELS[node.comfyClass];
    addPanel(node, height);
    panels.get(node).content.append(element("p", "pico-hint", hint));
  },
  // A reload or an undo builds the nodes anew. So does a change of tab, except in newer frontends.
  afterConfigureGraph: refresh,
  afterLoadGraph: refresh,
  onNodeOutputsUpdated: (outputs) => Object.values(outputs).forEach(hideImages),
});

// Gives the nodes a panel that shows their last result. They work the same without it.
import { app } from "../../scripts/app.js";
import { element, panelParts } from "./panel.js";

// The panel's least height, and what it says before the first run.
const PANELS = {
  PiCoConceptParser: [110, "Run to see the concepts. To run this node alone, select it and press its ▶."],
  PiCoNoiseScorer: [170, "Run to see the seeds, best first."],
  PiCoKSampler: [130, "Run to see what the control did."],
  PiCoAuto: [130, "Run to see what was checked, and what was fixed."],
  PiCoRepair: [130, "Run to see what was repaired."],
  PiCoCheck: [130, "Run to see what is right and what is wrong."],
  PiCoConceptMasks: [100, "Run to see the masks."],
};
const SPARE_HEIGHT = 100; // Past this, a taller node gives the room to its picture or its prompt.
const WIDTH = 380;
const showByNode = new WeakMap();

function addPanel(node, height, hint) {
  const content = element("div", "pico-content", element("p", "pico-hint", hint));
  const panel = element("div", "pico-panel", content);
  panel.style.setProperty("--pico-height", `${height}px`);
  // Nodes 2.0 gives the wheel to the canvas, unless the focus is in an element marked so.
  content.tabIndex = 0;
  content.dataset.captureWheel = "true";

  // ComfyUI saves widget values by position. One flag keeps the panel out of the prompt, one out of the file.
  const widget = node.addDOMWidget("pico_panel", "pico_panel", panel, {
    serialize: false,
    hideInPanel: true,
    getMinHeight: () => height,
    getMaxHeight: () => height + SPARE_HEIGHT,
  });
  widget.serialize = false;
  node.setSize([Math.max(node.size[0], WIDTH), node.computeSize()[1]]);

  const show = (output) => {
    const parts = output?.pico?.flatMap((panel) => panelParts(panel, (text) => fillBox(node, text)));
    if (parts) content.replaceChildren(...parts);
  };
  showByNode.set(node, show);
  const onExecuted = node.onExecuted;
  node.onExecuted = function (output) {
    onExecuted?.apply(this, arguments);
    show(output);
    if (output.images?.length === 0) node.imgs = []; // The classic renderer would keep the old masks.
  };
}

function fillBox(node, text) {
  if (node.inputs.some((input) => input.name === "concepts" && input.link != null)) {
    const detail = "The concepts box takes its text from another node. Disconnect it, or edit it there.";
    app.extensionManager.toast.add({ severity: "warn", summary: "PiCo", detail, life: 6000 });
    return;
  }
  app.canvas.emitBeforeChange(); // The pair makes it a step of undo.
  node.widgets.find((widget) => widget.name === "concepts").value = text;
  app.canvas.emitAfterChange();
}

app.registerExtension({
  name: "PiCo.Panels",
  init() {
    const href = new URL("pico.css", import.meta.url);
    document.head.append(Object.assign(element("link"), { rel: "stylesheet", href }));
  },
  nodeCreated(node) {
    if (Object.hasOwn(PANELS, node.comfyClass)) addPanel(node, ...PANELS[node.comfyClass]);
  },
  // A change of tab or an undo builds the nodes anew.
  onNodeOutputsUpdated(outputs) {
    for (const node of app.rootGraph.nodes) showByNode.get(node)?.(outputs[node.id]);
  },
});

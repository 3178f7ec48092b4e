// What the panels' buttons do.
import { app } from "../../scripts/app.js";
import { ownId } from "./results.js";

const warn = (detail) =>
  app.extensionManager.toast.add({ severity: "warn", summary: "PiCo", detail, life: 6000 });

export function fillConcepts(node, text) {
  if (node.inputs.some((input) => input.name === "concepts" && input.link != null)) {
    return warn("The concepts box takes its text from another node. Disconnect it, or edit it there.");
  }
  app.canvas.emitBeforeChange(); // The pair makes it a step of undo.
  node.widgets.find((widget) => widget.name === "concepts").value = text;
  app.canvas.emitAfterChange();
}

let queueing = false;

// Queues the job that made the preview once more, since seeds and wildcards on the page have moved on.
export async function renderSeed(node, { job, key }, seed) {
  if (queueing) return; // a double click
  const { graph, workflow } = structuredClone(job);
  graph[key].inputs.chosen_seed = seed;
  // The image carries this workflow, which then gives that image again.
  const nodes = [workflow, ...(workflow.definitions?.subgraphs ?? [])].flatMap((each) => each.nodes);
  const saved = nodes.find(({ id, type }) => String(id) === ownId(key) && type === graph[key].class_type);
  saved.widgets_values[node.widgets.findIndex(({ name }) => name === "chosen_seed")] = seed;
  // Newer frontends show a job's images only if their own Run queued it, so it is handed this graph.
  const { graphToPrompt } = app;
  app.graphToPrompt = async () => ({ output: graph, workflow });
  queueing = true;
  try {
    await app.queuePrompt(0);
  } finally {
    app.graphToPrompt = graphToPrompt;
    queueing = false;
  }
}

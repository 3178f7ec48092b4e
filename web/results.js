// The open workflow's latest results, as nodes/host/results.py serves them.
import { api } from "../../scripts/api.js";
import { app } from "../../scripts/app.js";

let known = { workflowId: null, jobs: [] }; // newest first
let running = { id: null, outputs: {} }; // The server's history gets a job's outputs only when it ends.
let latestFetch = Promise.resolve();
let waiting = false;

export function noteOutput({ prompt_id, node, output }) {
  if (running.id !== prompt_id) running = { id: prompt_id, outputs: {} };
  running.outputs[node] = { ...output };
}

// One request at a time, so that an older answer never replaces a newer one.
export function fetchResults() {
  if (waiting) return latestFetch;
  waiting = true;
  latestFetch = latestFetch.then(async () => {
    waiting = false;
    try {
      const workflowId = app.rootGraph.id;
      const reply = await api.fetchApi(`/pico/panels/${encodeURIComponent(workflowId)}`);
      known = { workflowId, jobs: await reply.json() };
    } catch {
      // The server is away. The frontend says so, and sends a status when it is back.
    }
  });
  return latestFetch;
}

const jobs = () => (known.workflowId === app.rootGraph.id ? known.jobs : []);
const outputsOf = (job) => (job.id === running.id ? { ...job.outputs, ...running.outputs } : job.outputs);

export const allNodes = () =>
  [app.rootGraph, ...app.rootGraph.subgraphs.values()].flatMap(({ nodes }) => nodes);

export const newestJob = () => jobs()[0];

// In a job, a node's id follows those of the subgraphs that it is in: "12:7".
export const ownId = (key) => key.split(":").at(-1);

const isNode = (job, key, node) =>
  ownId(key) === String(node.id) && job.graph[key]?.class_type === node.comfyClass;

export function resultOf(node) {
  for (const job of jobs()) {
    const found = Object.entries(outputsOf(job)).find(([key]) => isNode(job, key, node));
    if (found) return { job, key: found[0], output: found[1] };
  }
}

export function errorOf(node) {
  const job = newestJob();
  return job?.error && isNode(job, job.error.node, node) ? job.error.text : null;
}

// A scorer's seeds are rendered from its own outputs, or through PiCo Pick Noise.
export function renderedSeeds({ job, key }) {
  const own = Object.entries(outputsOf(job)).filter(
    ([other]) => other === key || job.graph[other]?.inputs.ranking?.[0] === key,
  );
  return own.flatMap(([, output]) => output.pico.flatMap((panel) => panel.rendered ?? []));
}

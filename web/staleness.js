// Whether a result still belongs to the workflow. It compares workflows as the frontend saves them.
import { allNodes, newestJob } from "./results.js";

// These nodes work inside the sampler, or read its settings, so what comes after them counts too.
const LOOK_AHEAD = ["PiCoAuto", "PiCoReferringMaskControl", "PiCoNoiseScorer", "PiCoConceptLora"];
const MOVING = ["randomize", "increment", "decrement"];
const CONTROLS = ["fixed", ...MOVING];

export function whyStale(node, job, workflow) {
  if (differs(node, job.workflow, workflow, movesByItself)) {
    return "Out of date: the workflow has changed. Run it again.";
  }
  return differs(node, job.workflow, newestJob().workflow, () => false) ? "From an earlier run." : null;
}

// A seed that moves on after each run is no change that the user made. Its control may be on another node.
function movesByItself({ id, values, wires }, at) {
  if (MOVING.includes(values[at + 1])) return true;
  const name = allNodes().find((node) => String(node.id) === id)?.widgets?.[at]?.name ?? "";
  return name.endsWith("seed") && (values[at + 1] !== "fixed" || wires.some(([input]) => input === name));
}

function differs(node, before, after, isExcused) {
  const [old, now] = [before, after].map((workflow) => whatMatters(node, workflow));
  const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
  const isUnchanged = (each) => {
    const earlier = old.find(({ id }) => id === each.id);
    return (
      ["type", "mode", "wires"].every((part) => same(earlier?.[part], each[part])) &&
      each.values.every(
        (value, at) => same(value, earlier.values[at]) || CONTROLS.includes(value) || isExcused(each, at),
      )
    );
  };
  return old.length !== now.length || !now.every(isUnchanged);
}

// The nodes that the result depends on. For a node in a subgraph, that is taken to be all of them.
function whatMatters(node, workflow) {
  const subgraphs = workflow.definitions?.subgraphs ?? [];
  const [outer, inner] = [nodesOf(workflow), subgraphs.flatMap(nodesOf)];
  const wires = outer.flatMap(({ id, wires }) => wires.map(([, from]) => ({ from, to: id })));
  const reached = new Set([String(node.id)]);
  if (!outer.some(({ id }) => reached.has(id))) return [...outer, ...inner];
  if (LOOK_AHEAD.includes(node.comfyClass)) {
    for (const id of reached) for (const { from, to } of wires) if (from === id) reached.add(to);
  }
  for (const id of reached) for (const { from, to } of wires) if (to === id) reached.add(from);
  const found = outer.filter(({ id }) => reached.has(id));
  return found.some(({ type }) => subgraphs.some(({ id }) => id === type)) ? [...found, ...inner] : found;
}

function nodesOf({ nodes, links = [] }) {
  // The main graph saves a link as an array, and a subgraph as an object.
  const arrays = links.map((link) =>
    Array.isArray(link) ? link : [link.id, link.origin_id, link.origin_slot],
  );
  const origins = new Map(arrays.map(([link, from, slot]) => [link, [String(from), slot]]));
  return nodes.map(({ id, type, mode, inputs = [], outputs = [], widgets_values }) => {
    const linked = inputs.filter(({ link }) => origins.has(link));
    const wires = linked.map(({ name, link }) => [name, ...origins.get(link)]).sort();
    // A node that feeds nothing, such as a note or Save Image, changes no result of ours.
    const counts = type.startsWith("PiCo") || outputs.some((output) => output.links?.length);
    return { id: String(id), type, mode, wires, values: counts ? Object.values(widgets_values ?? []) : [] };
  });
}

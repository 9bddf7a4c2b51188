// The address decides what is open: the overview, a topic, or why a topic is absent.
const FACET_AXIS_WIDTH = 72;  // Vega cannot fit a chart with panels, so room is left for its axis
const RESIZE_PAUSE = 150;  // milliseconds for which the width must hold before charts are redrawn
const ONE_LINE_LEGEND = 400;  // the least width in pixels at which a legend fits on one line

const current = { view: null, topic: null, typed: "" };
const drawings = new Map();
let latestDrawing = Promise.resolve();
let requests = 0;
let drawnWidth;

function say(view, sentences) {
  for (const place of view.querySelectorAll("[data-says]")) {
    place.replaceChildren(...[sentences[place.dataset.says] ?? []].flat().filter(Boolean));
  }
}

function rowsFor(figure) {
  const attribute = figure.closest("[data-grouped]")?.querySelector("select").value;
  return rowsOf(figure.dataset.chart, current.topic).filter((row) => !attribute || row.attribute === attribute);
}

function specificationOf(figure) {
  const name = figure.dataset.chart;
  const { title, drawing, also_reads: others } = structuredClone(report.charts[name]);
  const datasets = Object.fromEntries([[name, rowsFor(figure)], ...others.map((other) => [other, rowsOf(other, current.topic)])]);
  return { ...drawing, datasets, description: title, config: structuredClone(report.config) };
}

function savedChart(figure) {
  const name = figure.dataset.chart;
  const { topic } = current;
  const attribute = figure.closest("[data-grouped]")?.querySelector("select").value;
  const caption = figure.querySelector("figcaption").cloneNode(true);
  caption.querySelector(".on-screen")?.remove();
  const about = [...document.querySelectorAll("#study-note, #study-period, .stamp, .outdated")];
  return {
    specification: specificationOf(figure),
    fileName: topic ? `${topic.topic}-${name}` : name,
    title: (topic ? `${topic.label}: ` : "") + report.charts[name].title + (attribute && attribute !== "all" ? ` (by ${attribute})` : ""),
    notes: [[caption], about].map((parts) => parts.map((part) => part.textContent).join(" ").replace(/\s+/g, " ")),
  };
}

// Offer each attribute that has rows here, and keep the reader's choice from one topic to the next.
function offerGroupings(section) {
  const select = section.querySelector("select");
  const { value } = select;
  const rows = rowsOf(section.querySelector("figure").dataset.chart, current.topic);
  const attributes = [...new Set(rows.map(({ attribute }) => attribute))];
  select.replaceChildren(...attributes.map((name) => new Option(name === "all" ? "nothing" : name, name, false, name === value)));
}

// Hide each chart that has no rows, and each section that is then left with nothing to show.
function arrange() {
  const { view } = current;
  for (const figure of view.querySelectorAll("figure")) figure.hidden = !rowsFor(figure).length;
  if (view.id === "overview-view" && rowsOf("all_topics").length === rowsOf("largest_topics").length) {
    view.querySelector("[data-chart=all_topics]").hidden = true;
  }
  for (const part of view.querySelectorAll("section, details")) {
    part.hidden = !part.querySelector("figure:not([hidden]), p[data-says]:not(:empty), dl");
  }
}

async function draw(figure) {
  const specification = { ...specificationOf(figure), padding: 2 };
  const plot = figure.querySelector(".plot");
  if (specification.facet) specification.spec.width = plot.clientWidth - FACET_AXIS_WIDTH;
  else Object.assign(specification, { width: plot.clientWidth, autosize: "fit-x" });
  Object.assign(specification.config.legend, {
    layout: { top: { direction: "vertical", margin: 2 } },
    columns: plot.clientWidth < ONE_LINE_LEGEND ? 2 : 0,
  });
  drawings.get(figure)?.finalize();
  const drawing = await drawChart(plot, specification);
  drawings.set(figure, drawing);
  drawing.view.addEventListener("click", (_, item) => item?.datum?.topic && (location.hash = addressOf(item.datum)));
}

// Charts are drawn from the top down, one at a time, and a later request ends an earlier one.
function drawCharts(within = current.view) {
  const request = within === current.view ? ++requests : requests;
  drawnWidth = innerWidth;
  $("#view-pane").ariaBusy = true;
  const drawing = latestDrawing = latestDrawing.then(async () => {
    for (const figure of within.querySelectorAll("figure:not([hidden], details:not([open]) *)")) {
      if (request !== requests) return;
      await draw(figure).catch(reportError);
      await new Promise((resolve) => setTimeout(resolve));  // lets the browser paint and listen
    }
    if (drawing === latestDrawing) $("#view-pane").ariaBusy = false;
  });
}

function typedAddress() {
  const address = location.hash.slice(1);
  try {
    return decodeURIComponent(address);
  } catch {
    return address;  // a % that begins no escape stands for itself
  }
}

function followAddress() {
  const typed = typedAddress();
  const topic = typed ? findTopic(typed) : null;
  const view = $(topic ? "#topic-view" : typed ? "#absent-view" : "#overview-view");
  Object.assign(current, { view, topic, typed });
  for (const other of $("#view-pane").children) other.hidden = other !== view;
  if (typed) {
    say(view, topic ? aboutTopic(topic) : aboutAbsence(typed));
    // The last topic's charts must not stand under this one's name while its own are drawn.
    for (const chart of view.querySelectorAll(".plot svg")) chart.style.visibility = "hidden";
  }
  document.title = (topic ? `${topic.label} · ` : "") + $("h1").textContent;
  view.querySelectorAll("[data-grouped]").forEach(offerGroupings);
  arrange();
  drawCharts();
  markCurrent();
}

function bringIntoView() {
  const heading = current.view.querySelector("h2");
  const { top } = heading.getBoundingClientRect();
  heading.focus({ preventScroll: true });
  if (top < 0 || top > innerHeight / 2) heading.scrollIntoView();
}

for (const figure of document.querySelectorAll("figure")) {
  figure.querySelector("header").append(saveButtons(report.charts[figure.dataset.chart].title, () => savedChart(figure)));
}
for (const section of document.querySelectorAll("[data-grouped]")) {
  section.querySelector("select").oninput = () => { arrange(); drawCharts(section); };
}
for (const part of document.querySelectorAll("details.published")) part.ontoggle = () => drawCharts(part);
addEventListener("hashchange", () => { followAddress(); bringIntoView(); });
let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => drawnWidth !== innerWidth && drawCharts(), RESIZE_PAUSE);
});
history.scrollRestoration = "manual";
if (topics.length) startList();
followAddress();
if (current.typed) bringIntoView();

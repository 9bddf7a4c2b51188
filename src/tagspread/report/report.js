// Users' text reaches the page only as text nodes, so it cannot become markup.
const MECHANISMS = ["simple", "complex", "spontaneous"];
const ROWS_AT_A_TIME = 100;
const ROUTE_LINE_HEIGHT = 22;
const AXIS_WIDTH = 62;
const DRIVING_SHARE = 0.05;
const ANSWERS = {
  simple: "Contagious: a single post could be enough.",
  complex: "Contagious: people waited for enough of those they follow.",
  mixed: "It spread in more than one way.",
  spontaneous: "It came mostly from outside the observed network.",
  undetermined: "These data cannot tell how it spread.",
};

const $ = (selector) => document.querySelector(selector);
const count = (number) => Math.round(number).toLocaleString("en");
const percent = (share) => (share > 0 && share < 0.005 ? "under 1%" : `${Math.round(100 * share)}%`);
const plural = (number, noun) => `${count(number)} ${noun}${Math.round(number) === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKD").replace(/[\p{M}#]/gu, "").toLowerCase().trim();

function rowsOf(columns = {}) {
  const names = Object.keys(columns);
  return (columns[names[0]] ?? []).map((_, row) =>
    Object.fromEntries(names.map((name) => [name, columns[name][row]])));
}

function bar(parts) {
  return element("div", { className: "bar" }, ...parts.map(([className, share]) =>
    element("span", { className, style: `width: ${100 * share}%` })));
}

const report = JSON.parse($("#report").textContent);
const topics = rowsOf(report.topics).map((topic, place) => {
  const details = report.details[place] ?? {};
  const shares = Object.fromEntries(rowsOf(details.shares).map((row) => [row.mechanism, row.share]));
  const contagion = details.shares ? shares.simple + shares.complex : -1;
  return { ...topic, details, shares, contagion, folded: folded(topic.topic) };
});
const list = { sortBy: "adopters", descending: true, verdict: null, rows: ROWS_AT_A_TIME };
let chosen;

// The list

function matchingTopics() {
  const wanted = folded($("#search").value);
  const { sortBy, descending, verdict } = list;
  const order = (a, b) =>
    typeof a[sortBy] === "string" ? a[sortBy].localeCompare(b[sortBy]) : a[sortBy] - b[sortBy];
  return topics
    .filter((topic) => topic.folded.includes(wanted) && (!verdict || topic.verdict === verdict))
    .sort((a, b) => (b.folded === wanted) - (a.folded === wanted) || (descending ? order(b, a) : order(a, b)));
}

function topicRow(topic) {
  const shares = topic.details.shares ? MECHANISMS.map((name) => [name, topic.shares[name]]) : [];
  const link = element("a", { href: `#${encodeURIComponent(topic.topic)}` }, element("bdi", {}, `#${topic.topic}`));
  return element("tr", { onclick: (event) => choose(topic, event), ariaCurrent: topic === chosen ? "true" : null },
    element("td", { title: topic.topic }, link),
    element("td", { className: "number" }, count(topic.adopters)),
    element("td", { className: `verdict ${topic.verdict}` }, topic.verdict),
    element("td", { className: topic.verdict, title: shares.map(([name, share]) => `${name} ${percent(share)}`).join(", ") }, bar(shares)));
}

function showList() {
  const matches = matchingTopics();
  $("#list tbody").replaceChildren(...matches.slice(0, list.rows).map(topicRow));
  $("#more").hidden = matches.length <= list.rows;
  const unlisted = report.total - topics.length;
  $("#found").textContent = `${plural(matches.length, "topic")}.` +
    (unlisted ? ` The table “topics” also has ${plural(unlisted, "smaller one")}.` : "");
  for (const button of document.querySelectorAll("#list th button")) {
    const direction = list.descending ? "descending" : "ascending";
    button.parentElement.ariaSort = button.value === list.sortBy ? direction : null;
  }
  for (const button of $("#verdicts").children) button.ariaPressed = button.value === list.verdict;
}

function changeList(changes) {
  Object.assign(list, { rows: ROWS_AT_A_TIME }, changes);
  showList();
  if (!changes.rows) $("#list").scrollTop = 0;
}

// One topic

const drawings = new Map();
let drawnWidth;

// A section is shown only if its chart has rows. Drawings are queued, so that the last one stays.
function plot(id, chart, details, fileName, size = {}) {
  const specification = { ...structuredClone(report.charts[chart]), ...size, padding: 0 };
  const section = $(`#${id}`);
  section.hidden = !details[chart === "route" ? "stops" : chart];
  if (section.hidden) return;
  specification.datasets = Object.fromEntries(Object.entries(details).map(([name, columns]) => [name, rowsOf(columns)]));
  const place = section.querySelector(".plot");
  drawings.set(id, Promise.resolve(drawings.get(id)).then((previous) => {
    previous?.finalize();
    if (specification.vconcat) {
      specification.params = [{ name: "span", value: specification.datasets.span[0] }];
      specification.vconcat = specification.vconcat
        .filter((part) => details[part.data.name])
        .map((part) => ({ ...part, width: section.clientWidth - AXIS_WIDTH }));
    } else {
      Object.assign(specification, { width: section.clientWidth, autosize: "fit-x" });
    }
    section.querySelector(".saving")?.remove();
    const title = `${id.startsWith("all-") ? "All topics" : $("#name").textContent}: ${section.querySelector("h3")?.textContent ?? chart}`;
    place.before(saveButtons(chart, () => ({ specification, fileName, title, notes: [$(".subtitle").firstChild.textContent] })));
    return drawChart(place, specification);
  }));
}

function showCharts() {
  const { details, topic } = chosen;
  drawnWidth = innerWidth;
  for (const chart of ["shares", "timeline", "exposure", "grid"]) plot(chart, chart, details, `${topic}-${chart}`);
  plot("route", "route", details, `${topic}-route`, { height: ROUTE_LINE_HEIGHT * details.stops?.line.length });
  if ($("#published")?.open) {
    for (const chart of ["grid", "waits"]) plot(`all-${chart}`, chart, report.study, chart);
  }
}

function duration(milliseconds) {
  const [size, unit] = [[864e5, "day"], [36e5, "hour"], [6e4, "minute"]].find(([size]) => milliseconds >= size);
  return plural(milliseconds / size, unit);
}

function showCaptions({ details, adopters, shares }) {
  const [forest] = rowsOf(details.forest);
  $("#forest").textContent = !forest ? "" :
    `◇ is the published forest's count, for comparison. It was right for ${percent(forest.accuracy)} of ` +
    `held-out simulated adoptions, where guessing gets ${percent(forest.chance_accuracy)}.`;
  const [span] = rowsOf(details.span);
  if (span) {
    const unseen = adopters - details.timeline.adoptions.reduce((sum, adoptions) => sum + adoptions);
    const day = new Date(span.opens + span.width).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
    $("#bars").textContent = `Bars of ${duration(span.width)}, from ${day}.` +
      (unseen ? ` Not shown: ${plural(unseen, "adoption")} much earlier or later.` : "") +
      (details.outside ? " The outside rate is the chance that a post takes up the topic whatever its author saw." : "");
  }
  const stops = rowsOf(details.stops);
  $("#unlikely").hidden = !(shares.spontaneous > 0.5);
  $("#unranked").hidden = !details.span || stops.length > 0;
  if (stops.length) {
    $("#target").textContent = stops.at(-1).name;
    $("#stops").textContent = stops[0].users > stops.length
      ? `${stops.length} of the ${count(stops[0].users)} users on the likeliest paths.` : "";
  }
}

function leaderSentence({ name, adoptions_lost: descendants }, adopters) {
  const share = descendants / adopters;
  return [
    share < DRIVING_SHARE ? "No one user is seen to drive it. " : "",
    element("bdi", {}, name),
    ` comes first, with about ${count(descendants)} of the ${plural(adopters, "adoption")} (${percent(share)}).`,
  ];
}

function showDrivers({ details, adopters }) {
  const drivers = rowsOf(details.drivers);
  const [first] = drivers;
  $("#drivers").hidden = !details.span;
  $("#drivers table").hidden = !first;
  $("#leader").replaceChildren(...(first ? leaderSentence(first, adopters) : ["Nobody, as far as these data show."]));
  $("#drivers tbody").replaceChildren(...drivers.map((user) => element("tr", {},
    element("td", { title: user.name }, element("bdi", {}, user.name)),
    element("td", {}, element("div", { className: "measured" },
      element("span", { className: "number" }, user.adoptions_lost.toFixed(first.adoptions_lost < 100 ? 1 : 0)),
      bar([["", user.adoptions_lost / first.adoptions_lost]]))),
    element("td", { className: "number" }, count(user.reposted_by)),
    element("td", { className: "number optional" }, count(user.followers)),
    element("td", { className: "number optional" }, user.adoption_order ? count(user.adoption_order) : "–"))));
  $("#basis").textContent = !first ? "" : first.basis === "reposts"
    ? "Only reposts are counted, since the topic was not fitted. The true numbers may be larger."
    : "Expected numbers, directly or through others, so an adoption can count for several users.";
}

function showTopic(topic) {
  chosen = topic;
  $("#name").textContent = `#${topic.topic}`;
  Object.assign($("#verdict"), { className: `verdict ${topic.verdict}`, textContent: topic.verdict });
  $("#answer").textContent = ANSWERS[topic.verdict];
  $("#reason").textContent = topic.reason;
  $("#facts").textContent = [
    plural(topic.adopters, "adopter"),
    topic.ego_adopters < topic.adopters ? `${count(topic.ego_adopters)} of them egos` : "",
    topic.repost_share === null ? "" : `${percent(topic.repost_share)} by repost`,
    topic.followee_coverage === null ? "" : `${percent(topic.followee_coverage)} of their followees observed`,
  ].filter(Boolean).join("  ·  ");
  $("#undrawn").hidden = Boolean(topic.details.span);
  showCaptions(topic);
  showDrivers(topic);
  showCharts();
  showList();
}

function choose(topic, event) {
  event.preventDefault();
  const hadFocus = $("#list").contains(document.activeElement);
  history.pushState(null, "", `#${encodeURIComponent(topic.topic)}`);
  showTopic(topic);
  if (hadFocus) $("#list [aria-current] a").focus({ preventScroll: true });
  const { top } = $("#topic").getBoundingClientRect();
  if (top < 0 || $("#topic").offsetTop > $(".panes").offsetTop) $("#topic").scrollIntoView();
}

function followAddress() {
  const named = new URLSearchParams(`topic=${location.hash.slice(1)}`).get("topic").toLowerCase();
  const topic = topics.find((topic) => topic.topic === named);
  if (topic || !named || !chosen) showTopic(topic ?? topics[0]);
}

$("#search").oninput = () => changeList({});
$("#search").onkeydown = (event) => {
  const [first] = matchingTopics();
  if (event.key === "Enter" && first) choose(first, event);
};
$("#more").onclick = () => changeList({ rows: list.rows + 5 * ROWS_AT_A_TIME });
for (const button of $("#verdicts").children) {
  button.onclick = () => changeList({ verdict: list.verdict === button.value ? null : button.value });
}
for (const button of document.querySelectorAll("#list th button")) {
  const sortBy = button.value;
  const largestFirst = typeof topics[0][sortBy] === "number";
  button.onclick = () => changeList({ sortBy, descending: sortBy === list.sortBy ? !list.descending : largestFirst });
}
$("#published")?.addEventListener("toggle", showCharts);
addEventListener("hashchange", followAddress);
let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => drawnWidth !== innerWidth && showCharts(), 150);
});
followAddress();

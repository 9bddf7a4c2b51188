// The rows that the page holds, and how their numbers are written.
const $ = (selector) => document.querySelector(selector);
const count = (number) => Math.round(number).toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(0)}%`;
const plural = (number, noun) => `${count(number)} ${noun}${Math.round(number) === 1 ? "" : "s"}`;
const isolated = (text) => element("bdi", {}, text);
// A search ignores case, accents, quotes and the #.
const folded = (text) => text.normalize("NFKD").replace(/[\p{M}#"“”]/gu, "").toLowerCase().trim();

async function unpack(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const report = await unpack($("#report-data").textContent);

// A dataset's rows: those about this topic, or all of them if the dataset is about the study.
function rowsOf(dataset, topic) {
  const columns = Object.entries(report.datasets[dataset]);
  const { place } = report.datasets[dataset];
  return [...columns[0][1].keys()]
    .filter((row) => !place || place[row] === topic.place)
    .map((row) => Object.fromEntries(columns.map(([name, values]) => [name, values[row]])));
}

const members = new Map(report.members);
const topics = rowsOf("topic_list").map((topic, place) => {
  const merged = (members.get(topic.topic) ?? []).filter((label) => label !== topic.label);
  const standing = topic.fitted ? topic.verdict : "unfitted";
  return { ...topic, place, merged, standing, spellings: [topic.label, ...merged].map(folded) };
});
const addressOf = ({ topic }) => `#${encodeURIComponent(topic)}`;

// The topic as written if there is one, or else the one that has this spelling or merges it.
function findTopic(typed) {
  const wanted = folded(typed);
  return topics.find(({ topic }) => topic === typed)
    ?? topics.find(({ topic }) => topic === typed.replace(/^#/, "").toLowerCase())
    ?? topics.find(({ spellings }) => spellings.includes(wanted));
}

function topicsLike(typed) {
  const wanted = folded(typed);
  return topics.filter(({ spellings }) => spellings.some((spelling) => spelling.includes(wanted)));
}

function verdictOf({ standing }) {
  return element("span", { className: `verdict ${standing}` }, standing === "unfitted" ? "not fitted" : standing);
}

// The list of topics. It is one stop for the Tab key, and the arrow keys move within it.
const ROWS_AT_A_TIME = 100;
const ORDERS = {
  adopters: (a, b) => b.adopters - a.adopters,
  contagion: (a, b) => (b.social ?? -1) - (a.social ?? -1),
  name: (a, b) => a.topic.localeCompare(b.topic),
};
const ARROW_STEPS = { ArrowDown: 1, ArrowUp: -1 };
let rowsListed = ROWS_AT_A_TIME;

function passesFilter(topic) {
  const { value } = $("#topic-filter");
  return ["", topic.standing, topic.fitted && "fitted", topic.category && `category ${topic.category}`].includes(value);
}

function listItem(topic) {
  const { social, social_low: low, social_high: high } = topic;
  const contagion = social === null ? [] : [
    element("span", { className: "interval", style: `--low: ${low}; --high: ${high}; --estimate: ${social}` }),
    element("span", { className: "share" }, percent(social)),
  ];
  return element("li", {}, element("a", { href: addressOf(topic), tabIndex: -1 },
    element("b", {}, isolated(topic.label)),
    element("span", { className: "size" }, count(topic.adopters)),
    element("span", { className: `result ${topic.standing}` }, verdictOf(topic), ...contagion)));
}

function listStatus(typed, found, shown) {
  const filtered = found - shown;
  if (typed && !found) return ["No listed topic matches. ", ...whyAbsent(typed)];
  const unfilter = () => { $("#topic-filter").value = ""; showList(); $("#topic-search").focus(); };
  const unlisted = report.overview.topics - topics.length;
  return [
    `${plural(shown, "topic")}, with adopters and share of contagion. `,
    ...(typed && filtered ? [`The filter hides ${count(filtered)} more. `, element("button", { onclick: unfilter }, "Clear the filter")] : []),
    !typed && unlisted ? `The list leaves out ${plural(unlisted, "smaller topic")}.` : "",
  ];
}

function showList(rows = ROWS_AT_A_TIME) {
  const typed = $("#topic-search").value.trim();
  const found = topicsLike(typed);
  const exact = typed && findTopic(typed);
  const order = ORDERS[$("#topic-order").value];
  const shown = found.filter(passesFilter).sort((a, b) => (b === exact) - (a === exact) || order(a, b));
  if (rows <= rowsListed) $("#list-frame").scrollTop = 0;
  rowsListed = rows;
  $("#topic-list").replaceChildren(...shown.slice(0, rows).map(listItem));
  $("#list-frame").hidden = !shown.length;
  $("#more-topics").hidden = shown.length <= rows;
  $("#list-status").replaceChildren(...listStatus(typed, found.length, shown.length));
  markCurrent();
}

function markCurrent() {
  const address = current.topic ? addressOf(current.topic) : current.typed ? null : "#";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === address ? "page" : null;
  }
  makeTabStop($("#topic-list [aria-current]") ?? $("#topic-list a"));
}

function makeTabStop(chosen) {
  for (const link of document.querySelectorAll("#topic-list a")) link.tabIndex = link === chosen ? 0 : -1;
}

function startList() {
  const categories = [...new Set(topics.map(({ category }) => category).filter(Boolean))].sort();
  if (categories.length) {
    const options = categories.map((category) => new Option(category, `category ${category}`));
    $("#topic-filter").append(element("optgroup", { label: "Category" }, ...options));
  }
  for (const control of document.querySelectorAll("nav :is(input, select)")) control.oninput = () => showList();
  $("#topic-search").onkeydown = ({ key }) => {
    if (key === "Enter") $("#topic-list a")?.click();
  };
  $("#topic-list").onkeydown = (event) => {
    const links = [...document.querySelectorAll("#topic-list a")];
    const next = links[links.indexOf(event.target) + ARROW_STEPS[event.key]];
    if (!next) return;
    event.preventDefault();
    makeTabStop(next);
    next.focus();
  };
  $("#more-topics").onclick = () => {
    const first = rowsListed;
    showList(rowsListed + 5 * ROWS_AT_A_TIME);
    $("#topic-list").children[first].firstChild.focus();
  };
  // A link to the view that is already open changes no address, so it has to be followed here.
  $("nav").onclick = ({ target }) => {
    if (target.closest("[aria-current]")) bringIntoView();
  };
  showList();
}

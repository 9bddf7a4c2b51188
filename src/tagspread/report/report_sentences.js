// What the page says in words. Each entry fills the elements whose `data-says` has its name.
const ANSWERS = {
  simple: "It was contagious, and a single post could be enough.",
  complex: "It was contagious, and people waited for several of those they follow.",
  mixed: "It spread in more than one way.",
  spontaneous: "It came mostly from outside the observed network.",
  undetermined: "These data cannot name one leading mechanism.",
  unfitted: "The model was not fitted, so this page shows only what was seen.",
};
const DRIVING_SHARE = 0.05;  // a user with less of the cascade than this is not said to drive it
const LITTLE_CONTAGION = 0.05;  // if there may be less, the curves have next to nothing to go on
const SIMILAR_TOPICS = 8;
const UNITS = [[864e5, "day"], [36e5, "hour"], [6e4, "minute"]];

const code = (text) => element("code", {}, text);
const nameIt = () => ["name it under ", code("[topics]"), " in ", code("study.toml"), " and run the study again."];
const joined = (items, separator) => items.flatMap((item, at) => (at ? [separator, item] : [item]));

function whyAbsent(typed) {
  const { topics: total, largest_unlisted: largest } = report.overview;
  if (total === topics.length) {
    return ["Every topic of the study is listed, so check the spelling. To study a phrase, a link or several hashtags as one, ", ...nameIt()];
  }
  return [
    `Either nobody used it, or it is among the ${plural(total - topics.length, "topic")} with at most `,
    `${plural(largest, "adopter")} that the list leaves out. The table `, code("topics"), " has them all. To add one to this page, ",
    ...nameIt(),
  ];
}

function aboutAbsence(typed) {
  const links = topicsLike(typed).slice(0, SIMILAR_TOPICS)
    .map((topic) => element("a", { href: addressOf(topic) }, isolated(topic.label)));
  return { label: `“${typed}”`, absence: whyAbsent(typed), similar: links.length ? ["Similar topics: ", ...joined(links, ", ")] : "" };
}

function aboutTopic(topic) {
  const [counts] = rowsOf("counts", topic);
  const facts = [
    `${plural(topic.adopters, "adopter")}, of whom ${count(topic.ego_adopters)} ${topic.ego_adopters === 1 ? "is an ego" : "are egos"}. `,
    ...(topic.category ? ["Category: ", isolated(topic.category), ". "] : []),
    ...(topic.merged.length ? ["Includes ", ...joined(topic.merged.map(isolated), ", "), "."] : []),
  ];
  return {
    label: topic.label,
    verdict: verdictOf(topic),
    answer: ANSWERS[topic.standing],
    reason: topic.reason,
    facts,
    ...(counts
      ? { ...whatWasSeen(topic, counts), ...whatIsInferred(topic, counts), ...whoPassedItOn(topic, topic.adopters + counts.not_fresh), forest: whatTheForestSays(topic) }
      : { undrawn: ["Only the largest topics have charts. To draw this one, ", ...nameIt()] }),
  };
}

function whatWasSeen(topic, counts) {
  const earlier = !counts.not_fresh ? "" : ` That leaves out ${plural(counts.not_fresh, "user")} who had probably used it before, `
    + "or who began outside the study period.";
  if (!topic.adopters) return { seen: `Nobody was seen to take it up afresh.${earlier}` };
  const [{ width }] = rowsOf("span", topic);
  const [size, unit] = UNITS.find(([size]) => width >= size);
  const stragglers = rowsOf("timeline", topic).reduce((left, { adoptions }) => left - adoptions, topic.adopters);
  const reposts = topic.fitted
    ? `${count(counts.followee_reposts)} adopted by reposting a followee, ${count(counts.other_reposts)} by another repost,`
    : `${count(counts.other_reposts)} adopted by a repost,`;
  return {
    seen: `Of ${plural(topic.adopters, "user")}, ${reposts} and ${count(counts.own_posts)} in a post of their own. `
      + `The first did so on ${counts.first_day}, and the peak was on ${counts.peak_day}, with ${plural(counts.peak_adoptions, "adoption")}.${earlier}`,
    bars: `Each bar covers ${plural(width / size, unit)}.`
      + (stragglers ? ` The chart leaves out ${plural(stragglers, "adoption")} that came much earlier or later.` : ""),
  };
}

function whatIsInferred(topic, counts) {
  const coverage = topic.followee_coverage;
  return {
    explained: `The shares are of ${plural(counts.explained, "adoption")}: egos' own posts, and their reposts of followees.`,
    coverage: coverage === null ? "" : `The study has posts of ${percent(coverage)} of these egos' followees.`,
    unconverged: rowsOf("groups", topic).every(({ converged }) => converged) ? ""
      : "Grey lines come from a fit that did not converge. Do not rely on them.",
    weak: topic.social_low < LITTLE_CONTAGION ? "This topic may have too little contagion to show the curve." : "",
  };
}

function whoPassedItOn(topic, users) {
  const drivers = rowsOf("drivers", topic);
  const [first] = drivers;
  if (!first) return { leader: "These data do not show anyone passing it on." };
  const share = first.adoptions_lost / users;
  const cascade = rowsOf("cascade", topic);
  const drawn = cascade.filter(({ source_turn }) => source_turn !== null).length;
  return {
    leader: [
      share < DRIVING_SHARE ? "No one user is seen to drive it. " : "",
      isolated(first.name),
      ` comes first: about ${count(first.adoptions_lost)} of its ${plural(users, "user")} (${percent(share)}) got it from them, directly or not.`,
    ],
    transmissions: "Users with no line are left out."
      + (drawn < cascade[0]?.transmissions ? ` The chart has ${count(drawn)} of the ${count(cascade[0].transmissions)} lines, from the start.` : ""),
    drivers: drivers.map((user) => driverRow(user, first.adoptions_lost)),
    basis: first.basis === "reposts"
      ? "Only reposts are counted, since the topic was not fitted. The true numbers may be larger."
      : "These are expected numbers, directly or through others, so an adoption can count for several users.",
    route: aboutRoute(topic),
  };
}

function driverRow(user, most) {
  return element("tr", {},
    element("td", {}, isolated(user.name)),
    element("td", {}, element("div", { className: "measured" },
      element("span", { className: "number" }, most < 100 ? user.adoptions_lost.toFixed(1) : count(user.adoptions_lost)),
      element("span", { className: "bar", style: `width: ${100 * user.adoptions_lost / most}%` }))),
    element("td", { className: "number" }, count(user.reposted_by)),
    element("td", { className: "number optional" }, count(user.followers)),
    element("td", { className: "number optional" }, user.adoption_order ? count(user.adoption_order) : "–"));
}

function aboutRoute(topic) {
  const stops = rowsOf("route", topic);
  if (!stops.length) return "";
  const [{ users }] = stops;
  return [
    "The likeliest routes to ", isolated(stops.at(-1).name),
    users > stops.length ? `, with ${stops.length} of the ${count(users)} users on them.` : ".",
    topic.social < 0.5 && topic.fitted ? " They were open, but most adoptions did not need them." : "",
  ];
}

function whatTheForestSays(topic) {
  const [forest] = rowsOf("forest", topic);
  return !forest ? "" : `The random forest of Andres et al. (2025) labels ${percent(forest.simple)} of these adoptions simple, `
    + `${percent(forest.complex)} complex and ${percent(forest.spontaneous)} spontaneous. That is no second opinion: `
    + "the forest leans toward an even mix, and takes news for contagion. On held-out simulations it is right for "
    + `${percent(forest.accuracy)} of adoptions, where guessing gets ${percent(forest.chance_accuracy)}.`;
}

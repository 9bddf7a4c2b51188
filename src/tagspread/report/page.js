// Drawing and saving charts, for every page. Users' text reaches a page only as text nodes.
const PNG_SCALE = 3;  // about 300 dots per inch at the width of a journal's page
const SAVED_PADDING = 16;
const SUBTITLE_LINES = /\S.{0,104}(?=\s|$)|\S+/g;  // 105 characters fit above a saved chart
const NOT_IN_XML = /[\0-\x08\x0b\x0c\x0e-\x1f]/g;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function drawChart(place, specification) {
  return vegaEmbed(place, specification, { renderer: "svg", actions: false });
}

// A saved chart leaves its page behind, so it is drawn afresh under a title and notes of its own.
async function saveChart({ specification, fileName, title, notes }, format) {
  const subtitle = notes.flatMap((note) => note?.match(SUBTITLE_LINES) ?? []);
  const heading = { text: title, subtitle, anchor: "start", frame: "bounds", offset: 14 };
  const { view, finalize } = await drawChart(element("div"), { title: heading, ...specification, padding: SAVED_PADDING });
  const file = format === "svg"
    ? new Blob([(await view.toSVG()).replace(NOT_IN_XML, "\ufffd")], { type: "image/svg+xml" })
    : await view.toCanvas(PNG_SCALE).then((canvas) => new Promise((resolve) => canvas.toBlob(resolve)));
  finalize();
  element("a", { href: URL.createObjectURL(file), download: `${fileName}.${format}` }).click();
}

// `describe` returns what `saveChart` needs, at the moment of saving.
function saveButtons(chartName, describe) {
  return element("div", { className: "saving" }, "Save as", ...["SVG", "PNG"].map((format) => element("button", {
    ariaLabel: `Save as ${format}: ${chartName}`,
    onclick: () => saveChart(describe(), format.toLowerCase()),
  }, format)));
}

for (const chart of document.querySelectorAll(".chart")) {
  const source = chart.firstElementChild.textContent;
  const notes = [chart.parentElement.querySelector("figcaption")?.textContent];
  const fileName = chart.dataset.name;
  chart.before(saveButtons(fileName, () => ({ specification: JSON.parse(source), fileName, title: document.title, notes })));
  drawChart(chart, JSON.parse(source));
}

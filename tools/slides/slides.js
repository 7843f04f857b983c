// Typeset the formulas, fit each slide to 1280 x 720, and only then start the show.

// The least that can be read from the back, in pixels. tour.js holds slides to these.
const SMALLEST = { text: 18, figure: 15 };
// plots.show saves a 9.5-point tick label at 200 pixels to the inch.
const TICK_LABEL = (9.5 * 200) / 72;

const all = (root, selector) => [...root.querySelectorAll(selector)];
const fontSize = (node) => parseFloat(getComputedStyle(node).fontSize);
const labelSize = (image) =>
  TICK_LABEL *
  Math.min(image.clientWidth / image.naturalWidth, image.clientHeight / image.naturalHeight);
const spills = (node) =>
  node.scrollHeight > node.clientHeight + 2 || node.scrollWidth > node.clientWidth + 2;
const overflows = (room) => [room, ...all(room, ".column, .step, .fit")].some(
  (node) => node.matches(".fit") ? node.scrollWidth > node.clientWidth + 2 : spills(node)
);

// A table shrinks a little before its cells wrap. Nothing else can wrap.
function fitWidth(block) {
  function narrow(least) {
    for (let tries = 0; tries < 3 && block.scrollWidth > block.clientWidth; tries++) {
      const size = (fontSize(block) * block.clientWidth) / block.scrollWidth - 0.05;
      block.style.fontSize = `${Math.max(size, least)}px`;
    }
  }
  block.style.fontSize = "";
  block.classList.add("unwrapped");
  narrow(Math.min(fontSize(block), 26));
  block.classList.remove("unwrapped");
  narrow(0);
}

// Words keep their size. Share out the rest so that the smallest print is largest.
function fitExhibits(room) {
  const blocks = all(room, ".fit"), images = all(room, "figure img");
  function arrange([split, scale]) {
    room.style.setProperty("--split", `${split}%`);
    room.style.setProperty("--scale", scale);
    blocks.forEach(fitWidth);
    if (overflows(room)) return -scale - Math.abs(split - 50) / 100;
    const sizes = [
      ...blocks.map((block) => fontSize(block) / SMALLEST.text),
      ...images.map((image) => labelSize(image) / SMALLEST.figure),
    ].map((size) => Math.min(size, 1.6));
    const sum = sizes.reduce((a, b) => a + b, 0);
    return Math.min(...sizes, 1.6) + sum / 10 + scale / 100 - Math.abs(split - 50) / 300;
  }
  const paired = room.querySelector(".column + .column");
  let best, highest = -Infinity;
  for (const split of paired ? [50, 44, 56, 38, 62, 32, 68] : [50]) {
    for (let scale = 1; scale > 0.45; scale -= 0.04) {
      const score = arrange([split, scale]);
      if (score > highest) [best, highest] = [[split, scale], score];
      if (!blocks.length || (score > 0 && !images.length)) break;
    }
  }
  arrange(best);
  const filled = all(room, ".row").reduce((sum, row) => sum + row.offsetHeight, 0);
  if (!images.length && filled < 0.62 * room.clientHeight) {
    room.classList.add("airy");
    let fits = !overflows(room);
    for (const option of all(room, ".option")) {
      option.open = true;
      fits &&= !overflows(room);
      option.open = false;
    }
    room.classList.toggle("airy", fits);
  }
}

// Labels keep their size, and plots shrink. Once shrunk they stay so, and hold still.
function shrinkPlots(room, widget) {
  let width = parseFloat(widget.style.getPropertyValue("--plot"));
  while (overflows(room) && width > 100) {
    const widest = Math.max(...all(widget, ".ms-area").map((area) => area.clientWidth));
    widget.style.setProperty("--plot", `${(width = Math.min(width, widest) - 8)}px`);
  }
}

// The controls go above the plots or beside them, whichever leaves the plots larger.
function fitWidget(room, widget) {
  function choosePanels() {
    const kept = JSON.parse(widget.dataset.panels ?? "null");
    all(widget, ".ms-panel").forEach((panel, i) => kept && !kept.includes(i) && panel.remove());
  }
  function arrange(layout) {
    widget.dataset.layout = layout;
    widget.style.setProperty("--plot", "600px");
    room.style.marginBottom = "26px"; // another state may need another line
    shrinkPlots(room, widget);
    const sizes = all(widget, ".ms-area").map((area) => area.clientWidth);
    const score = overflows(room) ? -room.scrollHeight : sizes.reduce((a, b) => a + b, 0);
    room.style.marginBottom = "";
    return score;
  }
  choosePanels();
  if (arrange("above") > arrange("beside")) arrange("above");
  widget.addEventListener("input", choosePanels);
  widget.addEventListener("input", () => shrinkPlots(room, widget));
}

function fit(room) {
  const widget = room.querySelector(".ms-widget");
  if (widget) fitWidget(room, widget);
  else fitExhibits(room);
}

// A question's last step is its answer, and one option is explained at a time.
function prepareQuiz(quiz, place) {
  for (const option of all(quiz, "details")) option.setAttribute("name", `quiz-${place}`);
  quiz.insertAdjacentHTML("beforeend", '<span class="fragment answer"></span>');
}

function answer({ type, fragment }) {
  if (!fragment.matches(".answer")) return;
  fragment.parentElement.querySelector(".right").open = type === "fragmentshown";
}

async function start() {
  await MathJax.startup.defaultPageReady();
  // The notes open in another window, which would show each formula twice.
  all(document, "mjx-assistive-mml").forEach((copy) => copy.closest(".notes") && copy.remove());
  await Promise.allSettled([
    ...[...document.images].map((image) => image.decode()),
    ...[...document.fonts].map((font) => font.load()),
  ]);
  for (const image of all(document, ".room figure img")) {
    image.style.aspectRatio = image.naturalWidth / image.naturalHeight;
    image.style.maxHeight = `${image.naturalHeight}px`;
  }
  all(document, ".quiz").forEach(prepareQuiz);
  all(document, ".room").forEach(fit);
  Reveal.on("fragmentshown", answer);
  Reveal.on("fragmenthidden", answer);
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    hash: true,
    controls: false,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    // The space bar chooses an option or opens a menu, if one has the focus.
    keyboardCondition: (event) =>
      !(event.key === " " && event.target.matches("summary, select")),
    plugins: [RevealNotes],
  });
}

// A clicker sends Page Down, which must turn the slide and not drag the last slider.
function turn(event) {
  const move = { PageDown: Reveal.next, PageUp: Reveal.prev }[event.key];
  if (!move) return;
  event.preventDefault();
  event.stopPropagation();
  document.activeElement.blur();
  move();
}
addEventListener("keydown", turn, { capture: true });

window.MathJax = {
  svg: { fontCache: "none" },
  options: { enableMenu: false, ignoreHtmlClass: "mathjax_ignore|ms-widget" },
  startup: { pageReady: start },
};

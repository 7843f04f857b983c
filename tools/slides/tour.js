// Visit every slide of an open deck, in every state, and list what is wrong with it.
// The measures are those of slides.js.
() => {
  const toured = new Set();

  function measure(slide, faults) {
    const room = slide.querySelector(".room"), headline = slide.querySelector("h2");
    const small = (what, size, least) =>
      size < least - 0.05 && faults.add(`${what} of ${size.toFixed(1)} px, under ${least}`);
    if (overflows(room)) faults.add("overflows");
    if (headline.clientHeight > 2.9 * fontSize(headline)) faults.add("a headline of three lines");
    for (const block of all(room, ".fit")) {
      small(`${block.classList[1]} in print`, fontSize(block), SMALLEST.text);
    }
    for (const image of all(room, "figure img")) {
      small("a figure with labels", labelSize(image), SMALLEST.figure);
    }
    for (const widget of all(room, ".ms-widget")) {
      const zoom = getComputedStyle(widget).zoom;
      const labels = all(widget, ".ms-control, .ms-panel, .ms-note, text:first-of-type");
      small("a widget with labels", zoom * Math.min(...labels.map(fontSize)), SMALLEST.text);
      if (all(widget, ".ms-area").some((area) => zoom * area.clientWidth < 150)) {
        faults.add("a plot under 150 px wide: choose some `panels:`");
      }
      const parts = ".ms-y, .ms-bars, .ms-matrix, .ms-table, .ms-tiles > div, .ms-control";
      for (const part of all(widget, parts).filter(spills)) {
        faults.add(`a label is cut off: ${part.textContent.replace(/\d/g, "").slice(0, 30)}`);
      }
    }
  }

  // States that differ only in their drawings and digits take up the same room.
  function distinctStates(widget) {
    const { pieces, states } = JSON.parse(widget.querySelector("script[type]").textContent);
    const words = pieces.map((piece) => piece.replace(/<[^>]*>|^[^<]*>|<[^>]*$/g, "").replace(/\d/g, "0"));
    const shapes = states.map((state, place) => [state.map((piece) => words[piece]).join(""), place]);
    return new Map(shapes).values();
  }

  function play(slide, widget, faults) {
    const fields = all(widget, "[data-control]"), views = new Set();
    const sizes = fields.map((field) => (field.max ? Number(field.max) + 1 : field.length));
    const move = (positions) => {
      fields.forEach((field, i) => (field.value = positions[i]));
      widget.dispatchEvent(new Event("input"));
      views.add(widget.querySelector(".ms-view").innerHTML);
      measure(slide, faults);
    };
    for (let state of [0, ...distinctStates(widget)]) {
      const positions = [];
      for (const size of sizes.toReversed()) {
        positions.unshift(state % size);
        state = Math.floor(state / size);
      }
      move(positions);
    }
    sizes.forEach((size, i) => { // a control's own text changes too
      for (let at = 0; at < size; at++) move(sizes.map((_, j) => (i === j ? at : 0)));
    });
    if (views.size < 2) faults.add("the widget is dead");
  }

  return Reveal.getSlides().flatMap((slide, place) => {
    if (!place) return [];
    Reveal.slide(place, 0, 99);
    const faults = new Set();
    measure(slide, faults);
    if (slide.querySelector("[data-mml-node=merror], [data-mml-node=mtext][fill=red]")) {
      faults.add("a bad formula");
    }
    if (/\\[([]|\{\{ |\*\*\w+\*\*/.test(all(slide, "h2, .step > :not(.fit)").map((n) => n.innerText))) {
      faults.add("markup that was not understood");
    }
    for (const option of all(slide, ".option")) {
      option.open = true;
      measure(slide, faults);
    }
    for (const widget of all(slide, ".ms-widget")) {
      const words = all(slide, "h2, .step > :not(.ms-widget)").map((node) => node.clientHeight);
      const setting = [widget.querySelector("script[type]").textContent.length, widget.dataset.layout, widget.dataset.panels, words].join();
      if (!toured.has(setting)) play(slide, widget, faults);
      toured.add(setting);
    }
    return [...faults].map((fault) => `slide ${place + 1}: ${fault}`);
  });
}

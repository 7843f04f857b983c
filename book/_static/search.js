// Search the passages that book/_ext/passages.py lists, and open a page at the match.
(() => {
  const MOST_RESULTS = 40;
  const SNIPPET_LENGTH = 220;
  const FILLER = /^(an?|the|of|to|in|is|are|and|vs|do|i|how|what|why|ms|minisampler)$/i;
  const HAN = /\p{Script=Han}/u;
  const parameter = (name) => new URLSearchParams(location.search).get(name)?.trim();

  function element(name, properties, ...children) {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children);
    return made;
  }

  // "What is", scikit-learn's "_score" and the like are dropped. But IS names a
  // sampler, in capitals or alone.
  function wordsOf(text) {
    const spaced = text.normalize("NFKC").replace(/\p{Script=Han}+/gu, " $& ");
    const asked = spaced.replace(/^what is |_score\b/gi, "").replace(/^is\W*$/i, "IS");
    const words = asked.match(/[\p{L}\p{N}]+([-_'’–][\p{L}\p{N}]+)*/gu) ?? [];
    return words.filter((word) => word === "IS" || !FILLER.test(word));
  }

  // Either case, and either side of the Atlantic. A typed hyphen also finds a space.
  function spellings(part, place) {
    if (/^ou?r$/.test(part)) return "[oO][uU]?[rR]";
    if (/[sz]/.test(part) && place > 3) return "[sSzZ]";
    if (/[-_'’–]/.test(part)) return "[ –]?";
    return `[${part}${part.toUpperCase()}]`;
  }

  // "gmean" finds G-mean and g_mean, "weights" finds weighted, and "neighbor" neighbour.
  // A short word must stand alone, so that "usi" does not find "using".
  function pattern(word) {
    if (HAN.test(word)) return new RegExp(word, "u");
    if (word === "IS") return /\bIS(?:\b|(?=Under))/u;
    const stem = word.toLowerCase().replace(/(?<=.{4})(ing|ed|es|s)$/, "");
    const parts = stem.match(/(?<=.{3})ou?r|./gu);
    const letters = parts.map(spellings).join("[-_'’]?");
    const before = word.length < 6 ? "(?<![A-Za-z0-9])" : "";
    const after = word.length < 4 ? "s?(?![A-Za-z0-9])" : "[a-z]*";
    return new RegExp(before + letters + after, "u");
  }

  class Query {
    constructor(text) {
      this.text = text;
      this.patterns = wordsOf(text).map(pattern);
      const sources = this.patterns.map((p) => p.source).join("|");
      this.anyWord = new RegExp(`(${sources || "(?!)"})`, "gu");
    }

    wordsIn = (text) => this.patterns.filter((p) => p.test(text)).length;
    isIn = (text) => this.patterns.length > 0 && this.patterns.every((p) => p.test(text));
    shareOf = (text) => (text.match(this.anyWord) ?? []).join(" ").length / text.length;
    marked = (text) =>
      text.split(this.anyWord).map((part, n) => (n % 2 ? element("mark", {}, part) : part));

    snippet(text) {
      const match = text.search(this.anyWord);
      const from = text.lastIndexOf(" ", match - SNIPPET_LENGTH / 3) + 1;
      const to = `${text} `.indexOf(" ", Math.min(from + SNIPPET_LENGTH, text.length));
      return (from ? "… " : "") + text.slice(from, to) + (to < text.length ? " …" : "");
    }
  }

  // A section matches if it holds every word. Headings count most, and code least.
  function match(section, query) {
    const { page, heading, passages } = section;
    if (!query.isIn([page, heading, ...passages.map((p) => p.text)].join(" "))) return [];
    const prose = passages.filter((p) => p.text && !p.code);
    const [best] = [prose, passages]
      .flatMap((some) => some.toSorted((a, b) => query.wordsIn(b.text) - query.wordsIn(a.text)))
      .filter((p) => query.wordsIn(p.text));
    const mentions = prose.filter((p) => query.isIn(p.text)).length;
    const score = 3 * query.shareOf(page) + Math.log2(1 + mentions);
    if (!query.isIn(heading)) {
      return best ? [{ ...section, query, best, id: best.id, score: best.code ? 0 : score }] : [];
    }
    const bonus = (page.endsWith(heading) ? 6 : 3) + 6 * query.shareOf(heading);
    const opening = best?.code === false ? best : (prose[0] ?? passages[0]);
    return [{ ...section, query, best: opening, id: passages[0].id, score: score + bonus }];
  }

  const key = (words) => words.join("").toLowerCase().replace(/[^\p{L}\p{N}]|s$/gu, "");

  // Map each name in the glossary, English or Chinese, to its row. The book uses the first.
  function termsOf(sections) {
    const terms = new Map();
    for (const section of sections.filter(({ page }) => page === "Glossary"))
      for (const best of section.passages) {
        const [english, chinese = "", meaning] = best.text.split(" · ");
        const names = meaning && HAN.test(chinese) ? `${english}, ${chinese}`.split(", ") : [];
        const row = { ...section, best, id: best.id, term: names[0] };
        for (const name of names) terms.set(key(wordsOf(name)), row);
      }
    return terms;
  }

  // "AUC-ROC interval" becomes "ROC AUC interval". Chinese has no spaces, so there each
  // character counts as a word, and part of a term will do if nothing else is known.
  function inBookTerms(text, terms) {
    const rest = wordsOf(text).flatMap((word) => (HAN.test(word) ? [...word] : word));
    const said = [];
    while (rest.length) {
      const last = rest.findLastIndex((_, n) => terms.has(key(rest.slice(0, n + 1))));
      const taken = rest.splice(0, Math.max(last + 1, 1));
      if (last >= 0 || !HAN.test(taken[0])) said.push(terms.get(key(taken))?.term ?? taken[0]);
    }
    if (said.length || !HAN.test(text)) return said.join(" ");
    return [...terms].find(([name]) => name.includes(key([text])))?.[1].term ?? "";
  }

  // Search as typed and in the book's terms. Failing that, take hyphenated words apart.
  // A term's definition comes first, which shows a reader what the book calls it.
  function search(sections, text) {
    const terms = termsOf(sections);
    const reading = inBookTerms(text, terms);
    const queries = [new Query(text), new Query(reading)];
    const found = queries.flatMap((query) => sections.flatMap((s) => match(s, query)));
    const apart = text.replace(/[-_–]/g, " ");
    if (!found.length && apart !== text) return search(sections, apart);
    // An assignment only asks what a chapter explains.
    const worth = ({ url, score }) => (url.includes("assignments/") ? score / 2 : score);
    found.sort((a, b) => worth(b) - worth(a));
    const definition = terms.get(key(wordsOf(reading)));
    if (definition) found.unshift({ ...definition, query: queries[1] });
    return found.filter((a) => a === found.find((b) => a.passages === b.passages));
  }

  function listed({ url, page, heading, query, best, id }) {
    const href = `${url}?${new URLSearchParams({ find: query.text })}#${id}`;
    const title = page.endsWith(heading) ? page : `${page} › ${heading}`;
    const snippet = query.marked(query.snippet(best.text));
    const text = element("p", {}, ...(best.code ? [element("code", {}, ...snippet)] : snippet));
    return element("li", {}, element("a", { href }, ...query.marked(title)), text);
  }

  window.showResults = (sections) => {
    const text = parameter("q");
    if (!text) return;
    for (const field of document.querySelectorAll("input[name=q]")) field.value = text;
    const found = search(sections, text);
    const [status, list] = document.getElementById("search-results").children;
    list.append(...found.slice(0, MOST_RESULTS).map(listed));
    status.textContent =
      `Sections that match “${text}”: ${found.length || "none"}.` +
      (found.length > MOST_RESULTS ? ` Here are the best ${MOST_RESULTS}.` : "");
  };

  function highlight(node, query) {
    if (node instanceof Text) node.replaceWith(...query.marked(node.data));
    else if (node.matches?.(":not(.math, .ms-widget, script, style)"))
      for (const child of [...node.childNodes]) highlight(child, query);
  }

  addEventListener("load", async () => {
    const target = document.querySelector("article :target");
    if (!target || !parameter("find")) return;
    for (const fold of document.querySelectorAll("details:has(:target)")) fold.open = true;
    await window.MathJax?.startup?.promise; // formulas move whatever lies below them
    highlight(target, new Query(parameter("find")));
    const first = target.querySelector("mark") ?? target;
    first.scrollIntoView({ block: "center", behavior: "instant" });
  });
})();

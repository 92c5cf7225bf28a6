// The panel of each player: their story, the lines against it, and how suspicion moved. All of it is the chosen system's
// own. Its stories are read from its explanations, in the form that docs/reasoning.md gives.

function readExplanation(text) {
  const parts = text.split("; ");
  const clashes = parts.find((part) => part.startsWith("clashes with: ")) ?? "";
  const quoted = /(?:^|; )P\(dealt (.+?)\) ([01]\.\d+)/.exec(text);
  return {
    story: parts.filter((part) => /^(claims|denies|takes back) /.test(part)),
    clashes: [...clashes.matchAll(/\(line (\d+)/g)].map((match) => match[1] - 1),
    quoted: quoted && { role: quoted[1], belief: Number(quoted[2]) },
  };
}

// For each player: the first line that made each of their claims, the lines that clash with those, and the quoted beliefs.
function storiesOf(game, system) {
  const stories = game.players.map(() => ({ claims: new Map(), against: new Set(), quotes: [] }));
  if (!system.explains) return stories;
  for (const line of game.lines) {
    const { story, clashes, quoted } = readExplanation(system.answers[line.place].reasoning);
    const own = stories[line.player];
    for (const claim of story) if (own && !own.claims.has(claim)) own.claims.set(claim, line);
    if (own && quoted) own.quotes.push({ at: line.at, ...quoted });
    for (const other of story.length ? clashes.map((at) => game.lines[at]).filter(Boolean) : []) {
      own?.against.add(other);
      stories[other.player]?.against.add(line);
    }
  }
  return stories;
}

function suspicionChart(steps, quotes, roles, lines) {
  const suspicion = (belief) => belief.reduce((sum, p, role) => sum + (roles[role]?.isSuspect ? p : 0), 0);
  const chart = shape("svg", { viewBox: `0 -0.08 ${lines} 1.08`, preserveAspectRatio: "none", role: "img" });
  const outline = steps.map(([from, belief]) => `H${from}V${1 - suspicion(belief)}`).join("");
  if (steps.length) chart.append(shape("path", { class: "suspicion", d: `M0,1${outline}H${lines}V1Z` }));
  chart.append(shape("path", { class: "quotes", d: quotes.map(({ at, belief }) => `M${at + 0.5},${1 - belief}h0`).join("") }));
  const cursor = chart.appendChild(shape("line", { y1: -0.08, y2: 1 }));
  const reading = make("div", "faint reading");
  const point = (at) => {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, at + 0.5);
    const belief = steps.findLast(([from]) => from <= at)?.[1];
    const quote = quotes.findLast((each) => each.at <= at);
    const likeliest = belief?.map((p, role) => [p, role]).sort((a, b) => b[0] - a[0]).slice(0, 2);
    reading.textContent = belief
      ? `Suspicion ${percent(suspicion(belief))}. ${likeliest.map(([p, role]) => `${roles[role]?.name} ${percent(p)}`).join(", ")}`
      : quote ? `${quote.role} ${percent(quote.belief)}` : "Nothing yet";
  };
  return { elements: [chart, reading], point };
}

// Fills the side panel, and gives a way to point at a line.
function showPlayers(game, evalSet, system, goTo) {
  const MOST_LISTED = 6;
  const beliefs = system.beliefs[game.number];
  const charts = [];
  const list = (title, items) => {
    if (!items.length) return [];
    const rows = items.map(([line, ...words]) => make("li", "", link(`line ${line.at + 1}`, () => goTo(line)), " ", ...words));
    const rest = rows.splice(MOST_LISTED);
    const more = rest.length ? [make("details", "", make("summary", "faint", `${rest.length} more`), make("ul", "", ...rest))] : [];
    return [make("div", "faint", title), make("ul", "", ...rows), ...more];
  };
  const panels = storiesOf(game, system).flatMap(({ claims, against, quotes }, number) => {
    const { name, dealt } = game.players[number];
    const chart = (beliefs[number].length || quotes.length) && suspicionChart(beliefs[number], quotes, evalSet.roles, game.lines.length);
    if (!chart && !claims.size) return [];
    if (chart) charts.push(chart);
    return make("div", "belief",
      make("div", "", make("b", "", name), dealt ? ` was dealt the ${dealt}` : ""), ...(chart ? chart.elements : []),
      ...list("Story", [...claims].map(([claim, line]) => [line, claim])),
      ...list("Contradicted by", [...against].sort((a, b) => a.at - b.at).map((line) => [line, `${line.speaker}: `, make("q", "", line.text)])));
  });
  const area = beliefs.some((steps) => steps.length) ? "Orange area: suspicion, the probability that they were dealt a card outside the main team. " : "";
  const hindsight = system.track === "hindsight" ? " In hindsight, the dots are as of the game's end." : "";
  byId("beliefs").replaceChildren(make("p", "faint", panels.length
    ? `By ${system.name}, from the first line to the last. ${area}Blue dots: the probability that the role they claim is true.${hindsight}`
    : `${system.name} gives no stories or beliefs for this game.`), ...panels);
  const point = (at) => charts.forEach((chart) => chart.point(at));
  point(game.lines.length - 1);
  return point;
}

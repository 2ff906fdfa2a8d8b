// The page of `tengen report --html`.

import { drawBoard, parsePos, pointName, stonesOf } from "./board.js";
import { byId, html, inputById, svg, table } from "./dom.js";

/** @typedef {{ wins: number, losses: number, draws: number, elo: number, error: number }} Score */
/** @typedef {{ game: number, winner: string, reason: string, detail: string, opening: number, moves: string, ms: number[], scores: (string | null)[] }} GameRecord */
/** @typedef {{ command: string, dir: string | null, tc: string, nodes: number | null, depth: number | null, threads: number | null, memory_mb: number | null, info: Record<string, string>, sha256: string[] }} Setup */
/** @typedef {{ players: string[], width: number, height: number, record: GameRecord, line: [number, number][] }} Game */
/**
 * @type {{
 *   conditions: string[],
 *   standings: {
 *     games: number,
 *     engines: (Score & { name: string, anchor: string, forfeits: Record<string, number>, setups: Setup[] })[],
 *     pairings: (Score & { engine: string, opponent: string })[],
 *   },
 *   history: { games: number, ratings: [number, number][] }[],
 *   games: Game[],
 * }}
 */
const { conditions, standings, history, games } = JSON.parse(byId("data").textContent ?? "");
const INKS = ["#1f8a70", "#d9622b", "#4472c4", "#b0489b", "#a08500", "#777"];

function showCrosstable() {
  const ranked = standings.engines.toSorted((one, other) => one.anchor.localeCompare(other.anchor) || other.elo - one.elo);
  const isSplit = ranked.some(({ anchor }) => anchor !== ranked[0].anchor);
  /** @type {(name: string, opponent: string) => string} */
  const cell = (name, opponent) => {
    for (const { engine, opponent: other, wins, losses, draws } of standings.pairings) {
      if (engine === name && other === opponent) return `${wins}-${losses}-${draws}`;
      if (engine === opponent && other === name) return `${losses}-${wins}-${draws}`;
    }
    return "·";
  };
  const rows = ranked.map((engine) => [
    engine.name,
    engine.name === engine.anchor ? "0 (anchor)" : `${Math.round(engine.elo)} ± ${Math.round(engine.error)}${isSplit ? ` over ${engine.anchor}` : ""}`,
    `${engine.wins}-${engine.losses}-${engine.draws}`,
    ...ranked.map((opponent) => cell(engine.name, opponent.name)),
    Object.entries(engine.forfeits).map(([reason, count]) => `${count} ${reason}`).join(", ") || "none",
  ]);
  const headings = ["Engine", "Elo (95%)", "W-L-D", ...ranked.map(({ name }) => `vs ${name}`), "Forfeits"];
  byId("crosstable").append(table(headings, rows));
  if (isSplit) byId("crosstable").append(html("p", {}, "No chain of games connects all these engines, so each group is rated from its own anchor."));
}

function showEngines() {
  const rows = standings.engines.flatMap(({ name, setups }) => setups.map(({ command, tc, sha256, info, dir, nodes, depth, threads, memory_mb }) => {
    const settings = Object.entries({ dir, nodes, depth, threads, memory: memory_mb, ...info }).filter(([, value]) => value !== null);
    return [name, command, tc, settings.map((setting) => setting.join("=")).join(", ") || "none", sha256.map((hash) => hash.slice(0, 12)).join(", then ") || "not recorded"];
  }));
  byId("engines").append(table(["Engine", "Command", "Seconds: game/turn", "Settings", "SHA-256"], rows));
}

function showPlot() {
  // The first few games swing wildly, so the later ones set the scale.
  const settled = history.filter((sample) => 4 * sample.games >= standings.games).flatMap((sample) => sample.ratings);
  const low = Math.min(-10, ...settled.map(([elo, error]) => elo - error));
  const high = Math.max(10, ...settled.map(([elo, error]) => elo + error));
  /** @type {(played: number) => number} */
  const x = (played) => 50 + (820 * played) / Math.max(1, standings.games);
  /** @type {(elo: number) => number} */
  const y = (elo) => 250 - (240 * (Math.min(high, Math.max(low, elo)) - low)) / (high - low);
  const plot = byId("plot");
  const step = [5, 10, 25, 50, 100, 250, 500].find((size) => (high - low) / size <= 8) ?? 2000;
  for (let elo = Math.ceil(low / step) * step; elo <= high; elo += step) {
    plot.append(svg("path", { class: "axis", d: `M50 ${y(elo)}H870` }), svg("text", { x: 44, y: y(elo) + 4, "text-anchor": "end" }, String(elo)));
  }
  for (const played of [0, 1, 2, 3, 4].map((quarter) => Math.round((quarter * standings.games) / 4))) {
    plot.append(svg("text", { x: x(played), y: 270, "text-anchor": "middle" }, String(played)));
  }
  standings.engines.forEach(({ name }, engine) => {
    const color = INKS[engine % INKS.length];
    const samples = history.filter((sample) => sample.ratings[engine]);
    /** @type {(side: number) => string[]} */
    const edge = (side) => samples.map(({ games: played, ratings }) => `${x(played)},${y(ratings[engine][0] + side * ratings[engine][1])}`);
    plot.append(
      svg("polygon", { points: [...edge(1), ...edge(-1).reverse()].join(" "), fill: color, opacity: 0.15 }),
      svg("polyline", { points: edge(0).join(" "), fill: "none", stroke: color, "stroke-width": 2 }),
    );
    byId("legend").append(html("span", { style: `color: ${color}` }, `● ${name}`));
  });
}

/** @type {Record<string, (game: Game) => string[]>} The values of each filter that a game answers to. */
const FILTERS = {
  pairing: ({ players }) => [players.toSorted().join(" – ")],
  result: ({ players, record: { winner } }) => {
    const loser = Number(winner === "black");
    return winner === "draw" ? ["drawn"] : [`won as ${winner}`, `won by ${players[1 - loser]}`, `lost by ${players[loser]}`];
  },
  reason: ({ record }) => [record.reason],
};

function showGames() {
  let shown = games;
  const list = /** @type {HTMLSelectElement} */ (byId("games"));
  const slider = inputById("ply");
  if (games.length < standings.games) byId("games-heading").append(` (${games.length} of ${standings.games}: the first ones, then forfeits)`);
  const draw = () => {
    const { width, height, record, line } = shown[list.selectedIndex];
    const [frame, moves] = [{ width, height, fromTop: true }, parsePos(record.moves).slice(0, slider.valueAsNumber)];
    drawBoard(byId("board"), { ...frame, stones: stonesOf(moves), numbers: true, line: slider.value === slider.max ? line : [] });
    const last = moves.length - 1;
    const facts = last < record.opening ? ["opening"] : [`${record.ms[last]} ms`, `score ${record.scores[last] ?? "not reported"}`];
    if (slider.value === slider.max && record.detail) facts.push(`then the loser forfeited: ${record.detail}`);
    byId("caption").textContent = last < 0 ? record.detail : `${last + 1}. ${pointName(moves[last], frame)}: ${facts.join(", ")}`;
  };
  const open = () => {
    slider.max = String(parsePos(shown[list.selectedIndex].record.moves).length);
    slider.value = slider.max;
    draw();
  };
  for (const [id, steps] of Object.entries({ back: -1, forward: 1 })) {
    byId(id).addEventListener("click", () => {
      slider.valueAsNumber += steps;
      draw();
    });
  }
  slider.addEventListener("input", draw);
  list.addEventListener("change", open);
  const filter = () => {
    const isWanted = (/** @type {Game} */ game) => Object.entries(FILTERS).every(([id, values]) => ["", ...values(game)].includes(inputById(id).value));
    shown = games.filter(isWanted);
    list.replaceChildren(...shown.map(({ players, record }) => {
      const result = { black: "1-0", white: "0-1" }[record.winner] ?? "½-½";
      return html("option", {}, `${record.game}. ${players.join(" – ")}  ${result} (${record.reason})`);
    }));
    byId("count").textContent = `${shown.length} of ${games.length} games`;
    byId("viewer").hidden = shown.length === 0;
    list.selectedIndex = 0;
    if (shown.length) open();
  };
  for (const [id, values] of Object.entries(FILTERS)) {
    byId(id).append(...[...new Set(games.flatMap(values))].sort().map((value) => html("option", { value }, value)));
  }
  byId("filters").addEventListener("change", filter);
  filter();
}

byId("conditions").textContent = `${standings.games} games: ${conditions.join("; ")}`;
showCrosstable();
showEngines();
showPlot();
showGames();

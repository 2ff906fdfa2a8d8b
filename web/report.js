// The page of `tengen report --html`.

import { drawBoard, parsePos, pointName } from "./board.js";
import { byId, html, inputById, svg, table } from "./dom.js";

/** @typedef {{ wins: number, losses: number, draws: number, elo: number, error: number }} Score */
/** @typedef {{ game: number, winner: string, reason: string, detail: string, opening: number, moves: string, ms: number[], scores: (string | null)[] }} GameRecord */
/**
 * @type {{
 *   conditions: string[],
 *   standings: {
 *     games: number,
 *     engines: (Score & { name: string, forfeits: Record<string, number> })[],
 *     pairings: (Score & { engine: string, opponent: string })[],
 *   },
 *   history: { games: number, ratings: [number, number][] }[],
 *   games: { players: string[], width: number, height: number, record: GameRecord }[],
 * }}
 */
const { conditions, standings, history, games } = JSON.parse(byId("data").textContent ?? "");
const INKS = ["#1f8a70", "#d9622b", "#4472c4", "#b0489b", "#a08500", "#777"];

function showCrosstable() {
  const ranked = standings.engines.toSorted((one, other) => other.elo - one.elo);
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
    engine === standings.engines.at(-1) ? "0 (anchor)" : `${Math.round(engine.elo)} ± ${Math.round(engine.error)}`,
    `${engine.wins}-${engine.losses}-${engine.draws}`,
    ...ranked.map((opponent) => cell(engine.name, opponent.name)),
    Object.entries(engine.forfeits).map(([reason, count]) => `${count} ${reason}`).join(", ") || "none",
  ]);
  const headings = ["Engine", "Elo (95%)", "W-L-D", ...ranked.map(({ name }) => `vs ${name}`), "Forfeits"];
  byId("crosstable").append(table(headings, rows));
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

function showGames() {
  const list = /** @type {HTMLSelectElement} */ (byId("games"));
  const slider = inputById("ply");
  if (games.length < standings.games) byId("games-heading").append(` (${games.length} of ${standings.games}: the first ones, then forfeits)`);
  byId("viewer").hidden = games.length === 0;
  for (const { players, record } of games) {
    const result = { black: "1-0", white: "0-1" }[record.winner] ?? "½-½";
    list.append(html("option", {}, `${record.game}. ${players.join(" – ")}  ${result} (${record.reason})`));
  }
  const draw = () => {
    const { width, height, record } = games[list.selectedIndex];
    const moves = parsePos(record.moves).slice(0, slider.valueAsNumber);
    drawBoard(byId("board"), { width, height, moves, numbers: true });
    const last = moves.length - 1;
    const facts = last < record.opening ? ["opening"] : [`${record.ms[last]} ms`, `score ${record.scores[last] ?? "not reported"}`];
    if (slider.value === slider.max && record.detail) facts.push(`then the loser forfeited: ${record.detail}`);
    byId("caption").textContent = last < 0 ? record.detail : `${last + 1}. ${pointName(moves[last])}: ${facts.join(", ")}`;
  };
  const open = () => {
    slider.max = String(parsePos(games[list.selectedIndex].record.moves).length);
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
  list.selectedIndex = 0;
  if (games.length) open();
}

byId("conditions").textContent = `${standings.games} games: ${conditions.join("; ")}`;
showCrosstable();
showPlot();
showGames();

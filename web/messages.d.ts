// What the server sends. src/play/request.rs has what it takes.

export type Point = [number, number];
export type Setup = { game: "gomoku"; rule: string; size: string } | { game: "connect4"; size: string; blocked?: Point | null };

/** A game held for study. */
export interface Sheet {
  setup: Setup;
  players: string[];
  moves: Point[];
  stones?: Point[][];
  first?: string | null;
  result?: string | null;
}

export interface Table extends Sheet {
  id: number;
  yours: boolean[];
  level: number | null;
  resigned: boolean;
  line: Point[];
  fouls: Point[];
  rival?: { here: boolean; request: { proposal: "undo" | "restart"; yours: boolean } | null };
}

export interface Line {
  move: Point;
  win_rate: number;
  score: string;
  line: Point[];
}

export interface ReviewedMove {
  number: number;
  move: Point;
  black_win_rate: number;
  mistake: boolean;
  best: Line;
}

export interface Messages {
  welcome: { you: number; token: string | null; name: string | null; network: boolean; game: number | null };
  named: { name: string };
  lobby: { people: { id: number; name: string; busy: boolean; invitation: { to: number; setup: Setup; color: string } | null }[] };
  table: Table;
  hint: { id: number; moves: Point[]; point: Point };
  notice: { text: string };
  refused: { text: string };
  history: {
    before: number | null;
    games: { id: number; started: number; setup: Setup; players: string[]; moves: number; result: string | null }[];
    leaderboard: { name: string; game: string; level: number | null; wins: number; losses: number; draws: number; helped: number }[];
  };
  position: { tag: number; moves: Point[]; fouls: Point[]; line: Point[]; result: string | null };
  analysis: { tag: number; lines: Line[] };
  progress: { tag: number; done: number; total: number };
  review: { tag: number; moves: ReviewedMove[]; conclusion: string };
  file: { extension: string; text: string };
  records: { count: number; games: { title: string; sheet: Sheet; notes: string[] }[] };
}

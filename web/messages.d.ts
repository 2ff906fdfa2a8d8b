// Generated from src/table/request.rs and answer.rs, by a test in the latter.

export type Action = string;
export type AnalysisView = { depth: number, nodes: number, lines: Array<LineView>, };
export type Answer = { "type": "welcome", you: number, token: string | null, name: string | null, network: boolean, game: number | null, } | { "type": "pong" } | { "type": "named", name: string, } | { "type": "lobby", people: Array<Person>, } | { "type": "notice", text: string, } | { "type": "refused", text: string, } | { "type": "table" } & TableView | { "type": "rematch", id: number, name: string, } | { "type": "hint", id: number, moves: Array<Point>, ply: number, point: Point | null, actions: Array<Action>, } | { "type": "history", before: number | null, games: Array<PastGame>, leaderboard: Array<Standing>, } | { "type": "desk" } & DeskView | { "type": "studies", studies: Array<StudyEntry>, } | { "type": "lines", key: string, is_fifths: boolean, is_final: boolean, ms: number, playable: number, analysis: AnalysisView, } | { "type": "solved", key: string, result: string, line: Array<Point>, defences: [Array<Point>, Array<Point>, Array<Point>] | null, } | { "type": "balanced", key: string, line: LineView, } | { "type": "tried", key: string, line: LineView, } | { "type": "reviewing", study: number, done: number, total: number, } | { "type": "reviewed", study: number, nodes: Array<number>, review: ReviewView, } | { "type": "records", games: Array<Listed>, count: number, } | { "type": "file", extension: string, text: string, base64: string | null, warnings: Array<string>, } | { "type": "position", tag: number, moves: Array<Point>, fouls: Array<Point>, line: Array<Point>, result: string | null, } | { "type": "analysis", tag: number, depth: number, nodes: number, lines: Array<LineView>, } | { "type": "progress", tag: number, done: number, total: number, } | { "type": "review", tag: number, conclusion: string, moves: Array<MoveView>, forced: Forced | null, };
export type Branch = { node: number, 
/**
 * `None` if the node has no move.
 */
color: Color | null, point: Point | null, has_comment: boolean, };
export type ClockView = { left_ms: [number, number], is_running: boolean, };
export type Color = "black" | "white";
export type DeskView = { study: number, title: string, setup: Setup, players: [string, string], node: number, 
/**
 * From the root, and on past the node by the branches last taken.
 */
path: Array<Fork>, 
/**
 * The same for equal positions.
 */
key: string, stones: Array<Stone>, to_move: Color, result: string | null, line: Array<Point>, foul_reasons: Array<FoulView>, 
/**
 * Why the position stops short of the node.
 */
illegal: string | null, opening: NameView | null, comment: string, labels: Array<[Point, string]>, offers: Array<Point>, 
/**
 * The position as a list of moves, with rows from the bottom.
 */
moves: string, };
export type Edit = { "kind": "play", points: Array<[number, number] | null>, } | { "kind": "promote" } | { "kind": "delete" } | { "kind": "comment", text: string, } | { "kind": "label", point: [number, number], text: string, } | { "kind": "set", point: [number, number], color: Color | null, } | { "kind": "turn", color: Color, } | { "kind": "rule", rule: Rule, } | { "kind": "title", text: string, } | { "kind": "graft" };
export type Ending = "resigned" | "time" | "absent";
export type Forced = { loser: Color, after: number, };
export type Fork = { taken: number, branches: Array<Branch>, };
export type FoulView = { point: Point, kind: string, 
/**
 * The ends of each line that makes it one.
 */
lines: Array<[Point, Point]>, };
export type Invitation = { to: number, setup: Setup, 
/**
 * The sender's.
 */
color: Color, clock: TimeLimit | null, };
export type LineView = { move: Point, win_rate: number, score: string, line: Array<Point>, twins?: Array<Point>, };
export type Listed = { title: string, sheet: Sheet, notes: Array<string>, players: [string, string], has_rule: boolean, has_size: boolean, };
export type MoveView = { number: number, color: Color, move: Point | null, win_rate: number, black_win_rate: number, score: string, mistake: boolean, by_rule: boolean, best: LineView, };
export type NameView = { number: string, name: string, characters: string, };
export type OpeningRule = string;
export type PastGame = { id: number, started: number, setup: Setup, players: [string, string], moves: number, result: string | null, };
export type Person = { id: number, name: string, busy: boolean, invitation: Invitation | null, };
export type Point = [number, number];
export type Proposal = "undo" | "restart";
export type Question = { "kind": "lines", count: number, } | { "kind": "vcf" } | { "kind": "vct" } | { "kind": "defences" } | { "kind": "fifths" } | { "kind": "balance", moves: number, } | { "kind": "review" } | { "kind": "try", point: [number, number], };
export type Request = { "type": "hello", token: string | null, } | { "type": "ping" } | { "type": "name", name: string, } | { "type": "invite", to: number, setup: Setup, color: Color, clock: TimeLimit | null, } | { "type": "withdraw" } | { "type": "reply", to: number, accept: boolean, } | { "type": "new", setup: Setup, color: Color, level: number | null, clock: TimeLimit | null, } | { "type": "open", id: number, } | { "type": "move", ply: number, point: [number, number], } | { "type": "decide", ply: number, action: Action, } | { "type": "propose", proposal: Proposal, } | { "type": "answer", accept: boolean, } | { "type": "resign" } | { "type": "flag" } | { "type": "claim", win: boolean, } | { "type": "hint" } | { "type": "history", before: number | null, } | { "type": "backup" } | { "type": "begin", from: Source, } | { "type": "go", node: number, } | { "type": "edit", study: number, node: number, edit: Edit, } | { "type": "think", question: Question, } | { "type": "stop", review: boolean, } | { "type": "export", extension: string, } | { "type": "discard", study: number, } | { "type": "continue", level: number | null, } | { "type": "study", sheet: Sheet, tag: number, analyse: boolean, } | { "type": "review", sheet: Sheet, tag: number, } | { "type": "save", sheet: Sheet, format: string, };
export type ReviewView = { moves: Array<MoveView>, forced: Forced | null, };
export type Rival = { 
/**
 * Whether they have this game open.
 */
here: boolean, request: Waiting | null, 
/**
 * While they are away.
 */
claim_in_ms: number | null, };
export type Rule = string;
export type Setup = { "game": "gomoku", rule: Rule, size: Size, opening?: OpeningRule | null, } | { "game": "connect4", size: Size, blocked: [number, number] | null, };
export type Sheet = { setup: Setup, players: [string, string], 
/**
 * Black's and white's stones before the first move, and who makes that move.
 */
stones: [Array<[number, number]>, Array<[number, number]>], first: Color | null, moves: Array<[number, number]>, result: string | null, };
export type Size = string;
export type Source = { "kind": "study", id: number | null, } | { "kind": "game", id: number, } | { "kind": "blank", setup: Setup, } | { "kind": "file", index: number, title: string, rule: Rule | null, size: Size | null, } | { "kind": "text", text: string, rule: Rule | null, size: Size | null, };
export type Standing = { name: string, game: string, level: number | null, wins: number, losses: number, draws: number, helped: number, };
export type StepView = { 
/**
 * `stone`, `swap`, `name`, `offer` or `keep`.
 */
task: string, 
/**
 * The side of the central square that a stone must be inside, or if negative outside.
 */
square: number | null, 
/**
 * The fifth moves that have been named, or may be.
 */
count: number | null, offers: Array<Point>, points: Array<Point>, choices: Array<Action>, last: Action | null, };
export type Stone = { point: Point, color: Color, number: number | null, };
export type StudyEntry = { id: number, title: string, setup: Setup, used: number, };
export type TableView = { id: number, setup: Setup, moves: Array<Point>, players: [string, string], yours: [boolean, boolean], level: number | null, result: string | null, resigned: boolean, ending: Ending | null, line: Array<Point>, fouls: Array<Point>, foul_reasons: Array<FoulView>, 
/**
 * The decisions and moves so far.
 */
ply: number, 
/**
 * The colour of whoever is to act.
 */
actor: Color, step: StepView | null, opening: NameView | null, clock: ClockView | null, aside: boolean, rival?: Rival, };
export type TimeLimit = { seconds: number, increment: number, };
export type Waiting = { proposal: Proposal, yours: boolean, };

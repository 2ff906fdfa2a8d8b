//! Standings as text and as JSON.

use serde_json::{Value, json};

use super::{
    plan::{Entrant, Plan},
    rating::{Share, Tally},
    standings::Standings,
};

pub fn record([losses, draws, wins]: [u64; 3]) -> String {
    format!("{wins}-{losses}-{draws}")
}

/// The first engine's state, for a progress bar.
pub fn one_line(standings: &Standings) -> String {
    let mut line = format!(
        "{} {}, Elo {}",
        standings.names()[0],
        record(standings.totals(0)),
        standings.ratings()[0]
    );
    if let Some(sprt) = standings.sprt() {
        line += &format!(", LLR {:.2}", sprt.llr(&standings.tally(0, 1).pairs));
    }
    line
}

pub fn conditions(standings: &Standings) -> Vec<String> {
    let mut conditions: Vec<String> = standings.plans.iter().map(describe).collect();
    conditions.dedup();
    conditions
}

fn describe(plan: &Plan) -> String {
    let mut clocks: Vec<String> = plan.engines.iter().map(|engine| engine.tc.to_string()).collect();
    clocks.dedup();
    format!(
        "{} {}{}, {} s",
        plan.rule,
        plan.size,
        plan.opening_rule().map_or(String::new(), |rule| format!(" {rule}")),
        clocks.join(" and ")
    )
}

pub fn text(standings: &Standings) -> String {
    let (names, ratings, anchors) = (standings.names(), standings.ratings(), standings.anchors());
    let mut text = format!("{} games: {}\n\n", standings.games(), conditions(standings).join("; "));

    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by(|&one, &other| {
        anchors[one].cmp(&anchors[other]).then(ratings[other].elo.total_cmp(&ratings[one].elo))
    });
    let is_split = anchors.iter().any(|anchor| *anchor != anchors[0]);
    let heading = ["Engine", "Elo (95%)", "Score", "W-L-D"].map(str::to_owned);
    let mut rows = vec![
        heading
            .into_iter()
            .chain((1..=names.len()).map(|rank| format!("vs {rank}")))
            .collect::<Vec<_>>(),
    ];
    for (rank, &engine) in (1..).zip(&order) {
        let totals @ [losses, draws, wins] = standings.totals(engine);
        let score =
            100.0 * (wins as f64 + draws as f64 / 2.0) / (wins + draws + losses).max(1) as f64;
        let rating = if anchors[engine] == engine {
            "0 (anchor)".to_owned()
        } else if is_split {
            format!("{} over {}", ratings[engine], names[anchors[engine]])
        } else {
            ratings[engine].to_string()
        };
        let mut row = vec![
            format!("{rank} {}", names[engine]),
            rating,
            format!("{score:.1}%"),
            record(totals),
        ];
        let cell =
            |tally: Tally| if tally.count() == 0 { "·".to_owned() } else { record(tally.games) };
        row.extend(order.iter().map(|&other| cell(standings.tally(engine, other))));
        rows.push(row);
    }
    text += &align(&rows);
    if is_split {
        text += "No chain of games connects all these engines, so each group is rated from its own anchor.\n";
    }

    let mut rows = vec![
        ["Pairing", "Elo (95%)", "Pairs of 0, ½, 1, 1½, 2 points"].map(str::to_owned).to_vec(),
    ];
    for ([one, other], tally) in standings.pairings() {
        let pairs = tally.pairs.map(|count| count.to_string()).join(", ");
        rows.push(vec![
            format!("{} vs {}", names[one], names[other]),
            tally.rating().to_string(),
            pairs,
        ]);
    }
    text += &format!("\n{}\n", align(&rows));

    if let share @ Share { count, total: total @ 1.. } = standings.one_colour {
        text += &format!("One colour won both games in {count} of {total} pairs: {share}.\n");
    }
    if standings.repeats > 0 {
        text += &format!(
            "{} games repeat another's moves, so the errors are too small.\n",
            standings.repeats
        );
    }
    if standings.forfeits.is_empty() {
        text += "No forfeits.\n";
    }
    for (&(engine, reason), count) in &standings.forfeits {
        text += &format!("{} forfeited {count}: {}\n", names[engine], reason.name());
    }
    if let Some(sprt) = standings.sprt() {
        text += &format!("{}\n", sprt.describe(&standings.tally(0, 1).pairs, standings.verdict));
    }
    text
}

/// The first column to the left, the others to the right.
pub fn align(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let cell = |(column, (text, &width)): (usize, (&String, &usize))| {
        if column == 0 { format!("{text:width$}") } else { format!("  {text:>width$}") }
    };
    rows.iter()
        .map(|row| row.iter().zip(&widths).enumerate().map(cell).collect::<String>() + "\n")
        .collect()
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0 + 0.0
}

pub fn tally_json(tally: Tally) -> Value {
    let ([losses, draws, wins], rating) = (tally.games, tally.rating());
    json!({
        "wins": wins, "losses": losses, "draws": draws, "pairs": tally.pairs,
        "elo": tenths(rating.elo), "error": tenths(rating.error),
    })
}

/// docs/arena.md lists these fields. Programs rely on them: add, but never change or remove.
pub fn json(standings: &Standings) -> Value {
    let anchors = standings.anchors();
    let setup = |(entrant, hashes): (&Entrant, &[String])| {
        let mut fields = json!(entrant);
        fields["sha256"] = json!(hashes);
        fields
    };
    let engine = |(engine, rating): (usize, super::rating::Rating)| {
        let [losses, draws, wins] = standings.totals(engine);
        let own_forfeits = standings.forfeits.iter().filter(|((who, _), _)| *who == engine);
        let forfeits: serde_json::Map<_, _> =
            own_forfeits.map(|((_, reason), count)| (reason.name(), json!(count))).collect();
        json!({
            "name": standings.names()[engine], "wins": wins, "losses": losses, "draws": draws,
            "elo": tenths(rating.elo), "error": tenths(rating.error), "forfeits": forfeits,
            "anchor": standings.names()[anchors[engine]],
            "setups": Value::from_iter(standings.roster.entrants(engine).into_iter().map(setup)),
        })
    };
    let pairing = |([one, other], tally): ([usize; 2], Tally)| {
        let mut fields = tally_json(tally);
        fields["engine"] = json!(standings.names()[one]);
        fields["opponent"] = json!(standings.names()[other]);
        fields
    };
    json!({
        "games": standings.games(),
        "engines": standings.ratings().into_iter().enumerate().map(engine).collect::<Vec<_>>(),
        "pairings": standings.pairings().into_iter().map(pairing).collect::<Vec<_>>(),
        "repeats": standings.repeats,
        "one_colour": { "pairs": standings.one_colour.count, "of": standings.one_colour.total },
        "sprt": standings.sprt().map(|sprt| sprt.json(&standings.tally(0, 1).pairs, standings.verdict)),
    })
}

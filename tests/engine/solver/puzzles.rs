//! The solver on collections of problems. docs/study.md gives the format and the results.

use std::{env, fs, time::Duration};

use tengen::internals::{
    game::{Color, Position, notation::parse_pairs},
    net::Nets,
    solver::{Effort, Method, Solution, Solver},
};

use super::checker::accepts;

/// The position, and its label: `vcf`, `vct` or `no-vcf`.
fn parse(line: &str) -> (Position, &str) {
    let [rule, size, black, white, mover, label, ..] = line.split(';').collect::<Vec<_>>()[..]
    else {
        panic!("not a puzzle: {line}");
    };
    let mut position = Position::new(rule.parse().unwrap(), size.parse().unwrap());
    position.to_move = mover.parse().unwrap();
    for (color, stones) in Color::BOTH.into_iter().zip([black, white]) {
        for point in parse_pairs(stones, position.size()).unwrap() {
            position.put(point, color.into()).unwrap();
        }
    }
    (position, label)
}

#[test]
#[ignore = "needs TENGEN_PUZZLES, a folder of problems that are not ours to ship"]
fn no_proof_of_a_published_problem_is_false() {
    let mut files: Vec<_> = fs::read_dir(env::var("TENGEN_PUZZLES").unwrap())
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    for file in files {
        let (text, mut agreed) = (fs::read_to_string(&file).unwrap(), 0);
        for (number, line) in (1..).zip(text.lines()) {
            let (position, label) = parse(line);
            let (method, seconds) =
                if label == "vct" { (Method::Vct, 10) } else { (Method::Vcf, 2) };
            let net = Nets::Embedded.compile(position.rule);
            let solution =
                Solver::new(method, &net, Effort::new(Some(Duration::from_secs(seconds)), None))
                    .solve(&position);
            assert!(
                solution.proof().is_none_or(|proof| accepts(&position, proof, method)),
                "{line}"
            );
            match (solution, label) {
                (Solution::Win(_), "vcf" | "vct") | (Solution::None, "no-vcf") => agreed += 1,
                (Solution::Unknown, _) => println!("line {number}: {label} is undecided"),
                _ => println!("line {number}: {label} is disproved"),
            }
        }
        println!("{}: {agreed} of {}", file.display(), text.lines().count());
    }
}

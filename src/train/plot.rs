//! The learning loop's progress, as a picture.

use anyhow::Result;
use plotters::prelude::*;

use super::generation::Generation;
use crate::arena::rating::Rating;

/// An SVG of each generation's Elo against the first net, with a line through those promoted.
pub fn progress(generations: &[Generation]) -> Result<String> {
    let rated = |generation: &Generation| {
        Some((generation.number, generation.against_first?, generation.promoted))
    };
    let first = (0, Rating::default(), true);
    let points: Vec<_> = [first].into_iter().chain(generations.iter().filter_map(rated)).collect();
    let (low, high) = points.iter().fold((-10.0f64, 10.0f64), |(low, high), (_, rating, _)| {
        (low.min(rating.elo - rating.error), high.max(rating.elo + rating.error))
    });
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (800, 450)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption("Against the first net; the line joins the promoted nets", ("sans-serif", 20))
            .margin(15)
            .x_label_area_size(40)
            .y_label_area_size(55)
            .build_cartesian_2d(0..generations.len() + 1, 1.1 * low..1.1 * high)?;
        chart
            .configure_mesh()
            .max_light_lines(1)
            .x_desc("Generation")
            .y_desc("Elo, with its 95% interval")
            .draw()?;
        let promoted = points.iter().filter(|(.., promoted)| *promoted);
        chart.draw_series(LineSeries::new(
            promoted.map(|(number, rating, _)| (*number, rating.elo)),
            BLUE,
        ))?;
        chart.draw_series(points.iter().map(|&(number, Rating { elo, error }, promoted)| {
            let style = if promoted { BLUE.filled() } else { BLACK.mix(0.5).into() };
            ErrorBar::new_vertical(number, elo - error, elo, elo + error, style, 8)
        }))?;
        area.present()?;
    }
    Ok(svg)
}

//! A study's findings as HTML. The dashboard shows these sections, and a report is the same sections
//! with charts in one file. maud escapes all text, so a label is never taken for markup.

mod answer;
mod audience;
mod items;
mod questions;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use plotters::prelude::SVGBackend;
use tapsight_charts::Line;
use tapsight_charts::study::{Chart, charts};
use tapsight_study::findings::Findings;
use tapsight_study::session::figures::Figures;
use tapsight_study::words::people;

pub use self::answer::answer;
pub use self::audience::Audience;

/// Marks a file as a report, which a newer one may replace.
pub const GENERATOR: &str = "Tapsight report";

/// All that a report shows.
pub struct Contents {
    pub findings: Findings,
    /// The kind's own part of the results.
    pub own_html: Markup,
    pub figures: Figures,
}

const STYLES: [&str; 3] = [
    include_str!("../../../public/report.css"),
    include_str!("../../../public/findings.css"),
    include_str!("../../../public/picture-findings.css"),
];
const CHART_PX: (u32, u32) = (680, 280);

fn method(findings: &Findings, audience: Audience) -> Markup {
    html! {
        section.panel data-findings="method" {
            @if audience == Audience::Anyone {
                h2 { "Method" }
                p { (findings.method) }
            } @else {
                details { summary { "Method" } p { (findings.method) } }
            }
        }
    }
}

/// The items, the questions and the method.
pub fn details(findings: &Findings, audience: Audience) -> Markup {
    html! {
        @if let Some(noun) = findings.kind.profile().item { (items::items(findings, noun)) }
        (questions::questions(findings, audience))
        (method(findings, audience))
    }
}

fn chart(chart: &Chart, figures: &Figures) -> Option<Markup> {
    let lines = chart.lines(&figures.series);
    // Only the axes' titles and numbers are in the SVG. The lines' names are in the key.
    let mut svg = String::new();
    tapsight_charts::draw(
        SVGBackend::with_string(&mut svg, CHART_PX),
        1.0,
        chart.x_title,
        chart.y_title,
        &lines,
    )?;
    let svg = svg.replacen(" xmlns=\"http://www.w3.org/2000/svg\"", "", 1);
    Some(html! {
        section.panel data-figure=(chart.measure) {
            h2 { (chart.title) }
            div.chart role="img" aria-label=(Line::in_words(&lines, chart.x_title, chart.y_title)) { (PreEscaped(svg)) }
            div.keys {
                @for line in &lines {
                    span { (PreEscaped(line.sample())) (line.name) }
                }
            }
            p.help { "Means over " (people(figures.people)) ". Dashed lines are predicted, and any bands are 95% intervals." }
        }
    })
}

/// The whole report. It loads nothing and runs nothing, so it opens offline.
pub fn document(
    Contents {
        findings,
        own_html,
        figures,
    }: &Contents,
) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(GENERATOR);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'";
                title { (findings.title) ": results" }
                style { (PreEscaped(STYLES.concat())) }
            }
            body {
                main.findings {
                    header {
                        h1 dir="auto" { (findings.title) }
                        p.help { "Results of the study “" (findings.study) "”" }
                    }
                    (answer(findings, own_html, Audience::Anyone))
                    @for spec in charts(findings.kind) {
                        (chart(&spec, figures).unwrap_or_default())
                    }
                    (details(findings, Audience::Anyone))
                }
            }
        }
    };
    page.into_string() + "\n"
}

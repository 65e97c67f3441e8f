//! Statistics that both the studies' results and the models' scores need.

/// Student's t for a 95% interval around a mean over this many `people`, approximated to within 1%.
pub fn t_95(people: f64) -> f64 {
    match people - 1.0 {
        ..1.5 => 12.71,
        ..2.5 => 4.30,
        ..3.5 => 3.18,
        freedom => 1.96 + 2.372 / freedom + 3.5 / freedom.powi(2),
    }
}

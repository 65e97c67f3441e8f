//! Statistics that both the studies' results and the models' scores need.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// Student's t for a 95% interval, with this many degrees of `freedom`. It is not a number unless
/// they are above 0.
pub fn t_95(freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |law| law.inverse_cdf(0.975))
}

/// The probability of a t at least this far from 0, in either direction.
pub fn p_of_t(t: f64, freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |law| 2.0 * law.sf(t.abs()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn t_follows_the_printed_tables() {
        for (freedom, t) in [(1.0, 12.706), (4.0, 2.776), (30.0, 2.042), (1e5, 1.960)] {
            assert!((t_95(freedom) - t).abs() < 0.001, "{freedom}");
            assert!((p_of_t(-t, freedom) - 0.05).abs() < 0.0001, "{freedom}");
        }
    }
}

//! Ridge regression in closed form.

use nalgebra::{DMatrix, DVector};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

/// The normal equations of a linear regression.
#[derive(Clone)]
pub struct Equations {
    gram: Array2<f64>,
    moment: Array1<f64>,
    samples: usize,
}

impl Equations {
    pub fn new(terms: usize) -> Self {
        Self {
            gram: Array2::zeros((terms, terms)),
            moment: Array1::zeros(terms),
            samples: 0,
        }
    }

    pub fn terms(&self) -> usize {
        self.moment.len()
    }

    /// Adds samples. Each row of `terms` is one sample, and `values` has what it should predict.
    pub fn add(&mut self, terms: ArrayView2<f32>, values: ArrayView1<f32>) {
        self.gram += &terms.t().dot(&terms).mapv(f64::from);
        self.moment += &terms.t().dot(&values).mapv(f64::from);
        self.samples += values.len();
    }

    pub fn merged(&self, other: &Self) -> Self {
        Self {
            gram: &self.gram + &other.gram,
            moment: &self.moment + &other.moment,
            samples: self.samples + other.samples,
        }
    }

    /// Solves for the weights, with a penalty of `lambda` for each sample. Term 0 is the constant,
    /// which is not penalised.
    pub fn solve(&self, lambda: f64) -> Vec<f32> {
        let size = self.moment.len();
        let penalty = |term| {
            if term == 0 {
                1e-9
            } else {
                lambda * self.samples.max(1) as f64
            }
        };
        let gram = DMatrix::from_fn(size, size, |i, j| {
            self.gram[[i, j]] + if i == j { penalty(i) } else { 0.0 }
        });
        let weights = gram
            .lu()
            .solve(&DVector::from_iterator(size, self.moment.iter().copied()));
        weights
            .expect("the penalty makes the matrix regular")
            .iter()
            .map(|&weight| weight as f32)
            .collect()
    }

    /// Like [`Self::solve`], but penalises the distance from `prior`. A weight that the data says
    /// nothing about keeps its prior value.
    pub fn solve_near(&self, lambda: f64, prior: &[f32]) -> Vec<f32> {
        let explained = self.gram.dot(&Array1::from_iter(
            prior.iter().map(|&weight| f64::from(weight)),
        ));
        let rest = Self {
            moment: &self.moment - &explained,
            ..self.clone()
        };
        rest.solve(lambda)
            .into_iter()
            .zip(prior)
            .map(|(change, weight)| weight + change)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn the_fit_matches_a_worked_answer() {
        let mut equations = Equations::new(2);
        equations.add(
            array![[1.0, -1.0], [1.0, 1.0]].view(),
            array![1.0, 5.0].view(),
        );
        assert_eq!(equations.solve(1e-12), [3.0, 2.0]);
        assert_eq!(equations.solve(1.0), [3.0, 1.0]);
    }
}

//! Gradient descent on a flat list of parameters.

/// A gradient is clipped to this norm (Li et al., "Model Configuration").
const GRADIENT_NORM: f32 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Optimizer {
    Adam,
    Adagrad,
}

pub struct Descent {
    optimizer: Optimizer,
    pub rate: f32,
    /// For each parameter, how strongly it is pulled back to its starting value. The pull is
    /// multiplied by the learning rate.
    pub decays: Vec<f32>,
    /// The learning rate falls linearly, and reaches 0 after this many updates.
    max_updates: usize,
    pub updates: usize,
    origin: Vec<f32>,
    /// For each parameter, the running means of its gradient and of the gradient's square. Adagrad
    /// uses only the second value, as a sum.
    moments: Vec<(f32, f32)>,
}

impl Descent {
    pub fn new(
        optimizer: Optimizer,
        rate: f32,
        decay: f32,
        max_updates: usize,
        origin: &[f32],
    ) -> Self {
        let decays = vec![decay; origin.len()];
        let moments = vec![(0.0, 0.0); origin.len()];
        Self {
            optimizer,
            rate,
            decays,
            max_updates,
            updates: 0,
            origin: origin.to_vec(),
            moments,
        }
    }

    pub fn update(&mut self, parameters: &mut [f32], gradient: &[f32]) {
        self.updates += 1;
        // A caller may run a little past the last update, and the rate must not turn negative there.
        let share_left = (1.0 - self.updates as f32 / self.max_updates as f32).max(0.0);
        let rate = self.rate * share_left;
        let clip = (GRADIENT_NORM
            / gradient
                .iter()
                .map(|slope| slope * slope)
                .sum::<f32>()
                .sqrt())
        .min(1.0);
        // Adam's bias corrections, which make up for the running means having started at 0.
        let [mean_bias, square_bias] =
            [0.9f32, 0.99].map(|keep| 1.0 - keep.powf(self.updates as f32));
        for (index, (parameter, (mean, square))) in
            parameters.iter_mut().zip(&mut self.moments).enumerate()
        {
            let slope = gradient[index] * clip;
            let step = match self.optimizer {
                Optimizer::Adagrad => {
                    *square += slope * slope;
                    // 0.1 is where TensorFlow, which the paper used, starts the sum.
                    slope / (0.1 + *square).sqrt()
                }
                Optimizer::Adam => {
                    *mean += 0.1 * (slope - *mean);
                    *square += 0.01 * (slope * slope - *square);
                    *mean / mean_bias / ((*square / square_bias).sqrt() + 1e-8)
                }
            };
            *parameter -= rate * (step + self.decays[index] * (*parameter - self.origin[index]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn updates_past_the_last_one_change_nothing() {
        let mut parameters = [1.0];
        let mut descent = Descent::new(Optimizer::Adam, 0.1, 0.0, 10, &parameters);
        let mut after_ten_updates = || {
            for _ in 0..10 {
                descent.update(&mut parameters, &[1.0]);
            }
            parameters[0]
        };
        let at_the_end = after_ten_updates();
        assert!(at_the_end < 1.0);
        assert_eq!(after_ten_updates(), at_the_end);
    }
}

//! How the parameters move, and the settings for each stage of training.

use super::network::Part;

/// Li et al., "Model Configuration".
const GRADIENT_NORM: f32 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Optimizer {
    Adam,
    Adagrad,
}

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub optimizer: Optimizer,
    pub rate: f32,
    /// Sequences in a batch.
    pub batch: usize,
    /// Trials between two updates.
    pub unroll: usize,
    pub dropout: f32,
    /// The pull of each parameter towards where it began, for each unit of the rate.
    pub decay: f32,
    /// A further pull on the weights of the labels, by which a network could otherwise tell one person's menu from another's.
    pub label_decay: f32,
    /// Updates between two looks at the held-out people.
    pub check_every: usize,
    /// After this many looks without a gain the rate falls, and the next time training ends with its best network.
    /// With none, it ends after `max_updates` with its last.
    pub patience: Option<usize>,
    /// The rate falls steadily, to reach nothing here.
    pub max_updates: usize,
}

impl Settings {
    /// "Model Configuration", and the iterations of "Performance Results".
    pub const PAPER: Self = Self {
        optimizer: Optimizer::Adagrad,
        rate: 0.01,
        batch: 1,
        unroll: 40,
        dropout: 0.1,
        decay: 0.0,
        label_decay: 0.0,
        check_every: 2000,
        patience: Some(6),
        max_updates: 10_000_000,
    };

    pub const FROM_SCRATCH: Self = Self {
        optimizer: Optimizer::Adam,
        rate: 0.01,
        batch: 8,
        unroll: 256,
        dropout: 0.0,
        decay: 0.03,
        label_decay: 10.0,
        check_every: 100,
        patience: Some(6),
        max_updates: 20_000,
    };

    /// Simulated times have no noise to overfit.
    pub fn pretraining(sequences: usize) -> Self {
        Self {
            rate: 0.015,
            batch: 16,
            decay: 0.0,
            label_decay: 1.0,
            patience: None,
            max_updates: 100.max(2 * sequences),
            ..Self::FROM_SCRATCH
        }
    }

    /// A few held-out people cannot tell small gains from noise, so the amount of data sets how far the network may move.
    pub fn fine_tuning(sequences: usize) -> Self {
        let (decay, max_updates) = (90.0 / sequences.max(15) as f32, (14 * sequences).clamp(400, 8000));
        Self {
            rate: 0.003,
            decay,
            label_decay: 0.0,
            check_every: 50,
            patience: None,
            max_updates,
            ..Self::FROM_SCRATCH
        }
    }
}

pub struct Descent {
    pub settings: Settings,
    pub updates: usize,
    origin: Vec<f32>,
    /// For each parameter, the running mean of its gradient and of the gradient's square.
    moments: Vec<(f32, f32)>,
}

impl Descent {
    pub fn new(settings: Settings, origin: &[f32]) -> Self {
        Self { settings, updates: 0, origin: origin.to_vec(), moments: vec![(0.0, 0.0); origin.len()] }
    }

    pub fn update(&mut self, parameters: &mut [f32], gradient: &[f32]) {
        self.updates += 1;
        let Settings { optimizer, rate, decay, label_decay, max_updates, .. } = self.settings;
        let rate = rate * (1.0 - self.updates as f32 / max_updates as f32);
        let clip = (GRADIENT_NORM / gradient.iter().map(|slope| slope * slope).sum::<f32>().sqrt()).min(1.0);
        let [mean_warmth, square_warmth] = [0.9f32, 0.99].map(|keep| 1.0 - keep.powf(self.updates as f32));
        // The first row of the encoder's input is the target flag's.
        let of_labels = Part::EncoderInput.shape().1..Part::EncoderInput.size();
        for (index, (parameter, (mean, square))) in parameters.iter_mut().zip(&mut self.moments).enumerate() {
            let slope = gradient[index] * clip;
            let step = match optimizer {
                Optimizer::Adagrad => {
                    *square += slope * slope;
                    // 0.1 is where TensorFlow, which the paper used, starts the sum.
                    slope / (0.1 + *square).sqrt()
                }
                Optimizer::Adam => {
                    *mean += 0.1 * (slope - *mean);
                    *square += 0.01 * (slope * slope - *square);
                    *mean / mean_warmth / ((*square / square_warmth).sqrt() + 1e-8)
                }
            };
            let decay = if of_labels.contains(&index) { decay + label_decay } else { decay };
            *parameter -= rate * (step + decay * (*parameter - self.origin[index]));
        }
    }
}

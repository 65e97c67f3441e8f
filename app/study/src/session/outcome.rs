//! How fast and how accurately one person did in one condition.

use std::collections::BTreeMap;

/// One usable trial or task.
pub(crate) struct Try<'a> {
    /// What the person was asked for, such as an item's label.
    pub item: &'a str,
    /// None if the person went wrong.
    pub time_ms: Option<f64>,
}

/// Sums over some usable trials or tasks.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Performance {
    pub right: u32,
    pub wrong: u32,
    /// The total time of those that were right.
    total_ms: f64,
}

impl Performance {
    fn add(&mut self, time_ms: Option<f64>) {
        self.right += u32::from(time_ms.is_some());
        self.wrong += u32::from(time_ms.is_none());
        self.total_ms += time_ms.unwrap_or(0.0);
    }

    pub fn mean_ms(self) -> Option<f64> {
        (self.right > 0).then(|| self.total_ms / f64::from(self.right))
    }

    pub fn error_percent(self) -> Option<f64> {
        let count = self.right + self.wrong;
        (count > 0).then(|| 100.0 * f64::from(self.wrong) / f64::from(count))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    /// The name of the menu or editor.
    pub stimulus: String,
    pub overall: Performance,
    pub by_item: Vec<(Box<str>, Performance)>,
    /// The model's mean time for the same trials, if it predicts times.
    pub predicted_ms: Option<f64>,
}

impl Outcome {
    pub(crate) fn new<'a>(stimulus: &str, tries: impl Iterator<Item = Try<'a>>) -> Self {
        let mut overall = Performance::default();
        let mut by_item: BTreeMap<&str, Performance> = BTreeMap::new();
        for Try { item, time_ms } in tries {
            overall.add(time_ms);
            by_item.entry(item).or_default().add(time_ms);
        }
        Self {
            stimulus: stimulus.into(),
            overall,
            by_item: by_item
                .into_iter()
                .map(|(item, sums)| (item.into(), sums))
                .collect(),
            predicted_ms: None,
        }
    }
}

//! Undo and redo.

const STEPS: usize = 200;
/// Changes of one kind that follow each other this closely are one step, as typing and dragging
/// are.
const TOGETHER_MS: f64 = 800.0;

pub struct History<T> {
    past: Vec<T>,
    future: Vec<T>,
    latest: Option<(&'static str, f64)>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self {
            past: Vec::new(),
            future: Vec::new(),
            latest: None,
        }
    }
}

impl<T> History<T> {
    /// `run` names a kind of change that comes in bursts.
    pub fn record(&mut self, before: T, run: Option<&'static str>, t_ms: f64) {
        let goes_on = self
            .latest
            .is_some_and(|(name, then_ms)| Some(name) == run && t_ms - then_ms < TOGETHER_MS);
        if !goes_on {
            self.past.push(before);
            self.past.drain(..self.past.len().saturating_sub(STEPS));
        }
        self.future.clear();
        self.latest = run.map(|name| (name, t_ms));
    }

    pub fn can_step(&self, back: bool) -> bool {
        !if back { &self.past } else { &self.future }.is_empty()
    }

    /// Undoes a step, or redoes one.
    pub fn step(&mut self, present: &mut T, back: bool) {
        let (from, to) = if back {
            (&mut self.past, &mut self.future)
        } else {
            (&mut self.future, &mut self.past)
        };
        to.extend(from.pop().map(|other| std::mem::replace(present, other)));
        self.latest = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_of_typing_is_one_step() {
        let mut history = History::default();
        let mut text = "abcd";
        for (before, t_ms) in [("a", 0.0), ("ab", 300.0), ("abc", 5000.0)] {
            history.record(before, Some("typing"), t_ms);
        }
        let mut step = |back| {
            history.step(&mut text, back);
            text
        };
        assert_eq!(
            [true, true, true, false, false].map(&mut step),
            ["abc", "a", "a", "abc", "abcd"]
        );
    }
}

//! Undo and redo.

/// The most steps that can be undone.
const MAX_STEPS: usize = 200;
/// Changes of one kind that follow each other this closely, as in typing or dragging, are undone as
/// one step.
const BURST_GAP_MS: f64 = 800.0;

/// The states that undo and redo can return to. The caller holds the present state.
pub struct History<T> {
    past: Vec<T>,
    future: Vec<T>,
    /// The name of the latest change's burst and the time of that change, if it was part of a
    /// burst.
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
    /// Records the state from before a change. `burst` names a kind of change that comes in bursts,
    /// such as typing. A change without that name is always a step of its own.
    pub fn record(&mut self, before: T, burst: Option<&'static str>, t_ms: f64) {
        let continues_burst = self
            .latest
            .is_some_and(|(name, then_ms)| Some(name) == burst && t_ms - then_ms < BURST_GAP_MS);
        if !continues_burst {
            self.past.push(before);
            self.past.drain(..self.past.len().saturating_sub(MAX_STEPS));
        }
        self.future.clear();
        self.latest = burst.map(|name| (name, t_ms));
    }

    /// Whether there is a step to undo (if `back`) or to redo.
    pub fn can_step(&self, back: bool) -> bool {
        !if back { &self.past } else { &self.future }.is_empty()
    }

    /// Undoes a step if `back` is true, and otherwise redoes one.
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

//! Two designs side by side.

use serde::{Deserialize, Serialize};
use tapsight_data::named_enum;

named_enum! {
    pub enum Side { A = "A", B = "B" }
}

/// A design, and the one that it is compared with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pair<T> {
    pub a: T,
    pub b: Option<T>,
}

impl<T> Pair<T> {
    /// Returns the design at `side`. If there is no design B, both sides return design A.
    pub fn get(&self, side: Side) -> &T {
        self.b
            .as_ref()
            .filter(|_| side == Side::B)
            .unwrap_or(&self.a)
    }

    pub fn get_mut(&mut self, side: Side) -> &mut T {
        self.b
            .as_mut()
            .filter(|_| side == Side::B)
            .unwrap_or(&mut self.a)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Side, &T)> {
        Side::ALL
            .into_iter()
            .zip([&self.a].into_iter().chain(&self.b))
    }

    /// Ends the comparison, and keeps the design at `side` as design A.
    pub fn keep(&mut self, side: Side) {
        if let Some(b) = self.b.take().filter(|_| side == Side::B) {
            self.a = b;
        }
    }
}

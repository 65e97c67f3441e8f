//! What a list holds, once it is read.

use crate::menu::Menu;

#[derive(Debug, Clone, PartialEq)]
pub struct List {
    pub menu: Menu,
    /// Whether the list had counts of uses. If not, every item has one use.
    pub has_counts: bool,
    /// The names of the columns that could hold the counts, with the chosen one first.
    pub count_columns: Vec<String>,
    /// What the reader chose or left out, in sentences for the user.
    pub notes: Vec<String>,
}

impl List {
    pub(super) fn of(menu: Menu) -> Self {
        Self {
            menu,
            has_counts: false,
            count_columns: Vec::new(),
            notes: Vec::new(),
        }
    }
}

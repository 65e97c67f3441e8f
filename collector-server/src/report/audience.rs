//! Who will read the findings.

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    /// Has the token and uses the dashboard, and so may read what participants typed.
    Researcher,
    /// Is handed a report.
    Anyone,
}

//! What the store knows of a session besides its plan and its log.

#[derive(Debug, Clone, Default)]
pub struct SessionFacts {
    pub id: String,
    pub condition: String,
    pub revision: u32,
    pub seed: u64,
    pub simulated: bool,
    /// Whether the session is a researcher's own trial run of the study.
    pub pilot: bool,
    /// The researcher's reason for leaving the session out of the results, if they did.
    pub excluded: Option<String>,
    /// How many different browsers the session was opened in.
    pub browsers: usize,
}

impl SessionFacts {
    /// Whether this is a real participant's session, and so neither simulated nor a pilot.
    pub fn is_participant(&self) -> bool {
        !self.simulated && !self.pilot
    }
    /// Whether this is a real participant's session that has not been excluded.
    pub fn counts(&self) -> bool {
        self.is_participant() && self.excluded.is_none()
    }
}

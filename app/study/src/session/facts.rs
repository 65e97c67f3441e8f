//! What the store knows of a session besides its plan and its log.

/// What the store knows of a session besides its log.
#[derive(Debug, Clone, Default)]
pub struct SessionFacts {
    pub id: String,
    pub condition: String,
    pub revision: u32,
    pub seed: u64,
    pub simulated: bool,
    /// The researcher trying the study out.
    pub pilot: bool,
    /// The researcher's reason for leaving it out of the results.
    pub excluded: Option<String>,
    pub browsers: usize,
}

impl SessionFacts {
    /// Whether it is neither simulated nor a pilot.
    pub fn is_participant(&self) -> bool {
        !self.simulated && !self.pilot
    }
    /// Whether it is a participant's, and not excluded.
    pub fn counts(&self) -> bool {
        self.is_participant() && self.excluded.is_none()
    }
}

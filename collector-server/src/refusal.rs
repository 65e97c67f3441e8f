//! Why a request was not carried out.

use tapsight_study::api::problem::{Problem, Reason};

pub enum Refusal {
    /// A problem that is reported to the client.
    Problem(Problem),
    /// An internal error. Its text is never sent to the client.
    Failure(anyhow::Error),
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Self::Failure(error)
    }
}

impl From<Refusal> for anyhow::Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Problem(problem) => problem.into(),
            Refusal::Failure(error) => error,
        }
    }
}

pub fn unavailable() -> Problem {
    Problem::new(
        Reason::Unavailable,
        "The server cannot reach its storage just now.",
    )
}

pub fn session_too_large() -> Problem {
    let events = crate::limits::EVENTS_IN_SESSION;
    let mebibytes = crate::limits::BYTES_IN_SESSION >> 20;
    Problem::new(
        Reason::TooLarge,
        format!("A session may hold at most {events} events and {mebibytes} MiB."),
    )
}

pub fn unknown_session() -> Problem {
    Problem::new(
        Reason::Unauthorized,
        "The server has no session with this secret.",
    )
}

pub fn deleted_session() -> Problem {
    Problem::new(
        Reason::NotFound,
        "There is no such session. It may have been deleted.",
    )
}

pub fn unknown_study() -> Problem {
    Problem::new(
        Reason::NotFound,
        "There is no study at this address. Check the link, or ask the researcher.",
    )
}

pub fn needs_token() -> Problem {
    Problem::new(
        Reason::Unauthorized,
        "This needs the researcher's token, which `tapsight token` prints.",
    )
}

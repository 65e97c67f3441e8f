//! Every limit of the server. `docs/deploying.md` states them.

use std::time::Duration;

pub const HEADER_BYTES: usize = 64 << 10;
/// A page sends at most a tenth of this at a time.
pub const BODY_BYTES: usize = 2 << 20;
/// A tracker's file or a rescue file, from the researcher.
pub const RESEARCHERS_BODY_BYTES: usize = 512 << 20;
pub const REASON_CHARACTERS: usize = 1000;
/// How long a client may take over its headers, or stay silent within a body or between requests.
pub const SILENCE: Duration = Duration::from_secs(10);
/// For each [`BODY_BYTES`] that it may have.
pub const WHOLE_BODY: Duration = Duration::from_secs(120);

/// Over an hour of a 1,000 Hz mouse that never rests.
pub const EVENTS_IN_SESSION: i64 = 5_000_000;
pub const BYTES_IN_SESSION: i64 = 512 << 20;
pub const LOADS_IN_SESSION: u32 = 1000;
pub const SESSIONS_IN_STUDY: u32 = 100_000;
/// New sessions from one address: at once, and then in each hour. A full lecture hall is well below
/// it.
pub const SESSIONS_FROM_ADDRESS: u32 = 2000;

/// Any one file that a command reads.
pub const FILE_BYTES: u64 = 2 << 30;

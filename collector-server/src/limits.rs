//! The server's limits. They are documented in `docs/deploying.md`.

use std::time::Duration;

pub const HEADER_BYTES: usize = 64 << 10;
/// The largest body of an ordinary request. A page sends at most a tenth of this at a time.
pub const BODY_BYTES: usize = 2 << 20;
/// The largest body that the researcher may send, such as an eye tracker's file or a rescue file.
pub const RESEARCHERS_BODY_BYTES: usize = 512 << 20;
/// The most that the files of one study's pictures may have together.
pub const PICTURE_BYTES_IN_STUDY: usize = 200_000_000;

/// The longest reason that can be given for excluding a session.
pub const REASON_CHARACTERS: usize = 1000;
/// How long a client may take to send its headers, and how long it may stay silent within a body or
/// between requests.
pub const SILENCE: Duration = Duration::from_secs(10);
/// How long a body may take to arrive in full. A route that accepts a multiple of [`BODY_BYTES`]
/// allows the same multiple of this time.
pub const WHOLE_BODY: Duration = Duration::from_secs(120);

/// This is enough for over an hour of events from a 1,000 Hz mouse that never stops moving.
pub const EVENTS_IN_SESSION: i64 = 5_000_000;
pub const BYTES_IN_SESSION: i64 = 512 << 20;
/// How many times one session's page may be loaded.
pub const LOADS_IN_SESSION: u32 = 1000;
pub const SESSIONS_IN_STUDY: u32 = 100_000;
/// How many sessions one IP address may start in a burst, and how many more in each hour after
/// that. A full lecture hall stays well below this.
pub const SESSIONS_FROM_ADDRESS: u32 = 2000;

/// The largest file that a command will read.
pub const FILE_BYTES: u64 = 2 << 30;

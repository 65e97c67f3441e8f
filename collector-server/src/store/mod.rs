//! The database. This is the only module that contains SQL, and nearly all of that SQL is the same
//! for SQLite and PostgreSQL.

mod append;
mod backup;
mod clear;
mod database;
mod erase;
mod gaze;
mod log;
mod models;
mod open;
pub mod pictures;
mod sessions;
mod studies;
mod tallies;

pub use self::append::{Append, Appender, Lines};
pub use self::database::{Store, Tx};
pub use self::sessions::{Actor, NewSession, Session};
pub use self::studies::Study;

//! The database. The only module that knows SQL, which is the same for SQLite and PostgreSQL.

mod append;
mod backup;
mod clear;
mod database;
mod erase;
mod gaze;
mod log;
mod models;
mod open;
mod sessions;
mod studies;

pub use self::append::{Append, Appender, Lines};
pub use self::database::{Store, Tx};
pub use self::sessions::{Actor, NewSession, Session};
pub use self::studies::Study;

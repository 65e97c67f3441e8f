//! The server's part of the picture study.

mod drawing;
pub mod export;
pub mod predictions;
pub mod report;
pub mod viewed;

//! The module for any study.

fn main() {
    tapsight_participant::run();
}

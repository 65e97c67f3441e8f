//! The module for menu studies.

fn main() {
    tapsight_participant::run_without_editor();
}

//! The entry point of the smaller WebAssembly module, which runs only menu studies.

fn main() {
    tapsight_participant::run_without_editor();
}

//! The entry point of a smaller WebAssembly module, which runs only picture studies.

fn main() {
    tapsight_participant::run_pictures();
}

//! The entry point of a smaller WebAssembly module, which runs only menu studies.

fn main() {
    tapsight_participant::run_menus();
}

//! The entry point of the WebAssembly module that runs any kind of study.

fn main() {
    tapsight_participant::run();
}

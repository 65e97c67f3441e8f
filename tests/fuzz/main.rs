//! Fuzzes the file reader that the environment variable `READER` names.

#![no_main]

mod readers;

use std::sync::LazyLock;

static READER: LazyLock<String> =
    LazyLock::new(|| std::env::var("READER").expect("READER names a reader"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    readers::read(&READER, bytes);
});

//! The fuzzer's seeds, and every input with which it has found a fault.

#[path = "../fuzz/readers.rs"]
mod readers;

use crate::support::root;

#[test]
fn every_seed_is_accepted_and_no_case_makes_a_reader_panic() {
    let files = walkdir::WalkDir::new(root().join("tests/fuzz/cases"))
        .min_depth(2)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let mut count = 0;
    for file in files {
        let reader = file
            .parent()
            .unwrap()
            .file_name()
            .unwrap()
            .to_str()
            .unwrap();
        let is_accepted = readers::read(reader, &std::fs::read(&file).unwrap());
        assert!(
            is_accepted
                || !file
                    .file_name()
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .starts_with("seed"),
            "{}",
            file.display()
        );
        count += 1;
    }
    assert!(count >= 12);
}

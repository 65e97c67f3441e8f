//! Prints a BERT model's token embeddings in GloVe's text format, for `tapsight train menu
//! --word-vectors`.
//!
//! Usage: `cargo run --release --example token_vectors FOLDER`, where FOLDER has
//! `model.safetensors` and `vocab.txt`.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .ok_or("expected a model's folder")?,
    );
    let tensors = candle_core::safetensors::load(
        folder.join("model.safetensors"),
        &candle_core::Device::Cpu,
    )?;
    let vectors = tensors
        .get("embeddings.word_embeddings.weight")
        .ok_or("the model has no word embeddings")?;
    let mut out = BufWriter::new(std::io::stdout().lock());
    let vocabulary = std::fs::read_to_string(folder.join("vocab.txt"))?;
    for (token, vector) in vocabulary.lines().zip(vectors.to_vec2::<f32>()?) {
        // Tokens such as [unused1] were never trained.
        if !token.starts_with('[') {
            write!(out, "{token}")?;
            vector
                .iter()
                .try_for_each(|value| write!(out, " {value}"))?;
            writeln!(out)?;
        }
    }
    Ok(out.flush()?)
}

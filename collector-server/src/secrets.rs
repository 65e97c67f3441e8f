//! Random names, and the researcher's token.

use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

const TOKEN_VARIABLE: &str = "TAPSIGHT_TOKEN";

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

pub fn secret() -> String {
    hex::encode(random::<16>())
}

/// What is stored and compared in place of a secret.
pub fn digest(secret: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(secret))
}

pub fn now_ms() -> i64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |since| since.as_millis() as i64)
}

/// IDs sort by time, so that the sessions being written lie together in every index however large
/// the store is. The letter keeps spreadsheets from reading one as a number.
pub fn session_id() -> String {
    format!("s{:011x}{}", now_ms(), hex::encode(random::<4>()))
}

/// A completion code, without characters that are easily misread. It starts with a letter, so it
/// stays text.
pub fn code() -> String {
    const LETTERS: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    let letter = |(index, byte): (usize, u8)| {
        char::from(LETTERS[usize::from(byte) % if index == 0 { 16 } else { 32 }])
    };
    random::<8>().into_iter().enumerate().map(letter).collect()
}

pub fn token_from_environment() -> Option<String> {
    std::env::var(TOKEN_VARIABLE)
        .ok()
        .map(|token| token.trim().to_string())
        .filter(|token| !token.is_empty())
}

/// From the environment, else from `data/token`, which is made if it is not there.
pub fn token(data: &Path) -> Result<String> {
    if let Some(token) = token_from_environment() {
        return Ok(token);
    }
    let path = data.join("token");
    if !path.exists() {
        crate::files::private_folder(data)?;
        // A temporary file is its owner's alone, and of two processes that race only one gets the
        // name.
        let mut file = tempfile::NamedTempFile::new_in(data)?;
        writeln!(file, "{}", hex::encode(random::<24>()))?;
        file.as_file().sync_all()?;
        if let Err(error) = file.persist_noclobber(&path) {
            ensure!(path.exists(), "{}: {error}", path.display());
        }
    }
    let token = std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
    ensure!(
        !token.trim().is_empty(),
        "{} is empty; delete it to get a new token",
        path.display()
    );
    Ok(token.trim().into())
}

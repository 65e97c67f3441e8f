//! Random secrets, IDs and completion codes, and the researcher's token.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::clock::now_ms;

const TOKEN_VARIABLE: &str = "TAPSIGHT_TOKEN";

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// Returns 128 random bits as 32 hexadecimal digits.
pub fn secret() -> String {
    hex::encode(random::<16>())
}

/// Returns a secret's SHA-256 hash, which is stored and compared in place of the secret itself.
pub fn digest(secret: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(secret))
}

/// Makes a new session ID. IDs sort by time, so that the active sessions lie close together in
/// every index, however large the store is. The leading letter keeps spreadsheets from reading an
/// ID as a number.
pub fn session_id() -> String {
    format!("s{:011x}{}", now_ms(), hex::encode(random::<4>()))
}

/// Makes a completion code without characters that are easily misread. It starts with a letter, so
/// that spreadsheets treat it as text.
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

/// Returns the researcher's token from the environment, or else from the file `token` in `data`.
/// That file is created if it is missing.
pub fn token(data: &Path) -> Result<String> {
    if let Some(token) = token_from_environment() {
        return Ok(token);
    }
    let path = data.join("token");
    if !path.exists() {
        crate::files::private_folder(data)?;
        // Only its owner can read a temporary file. If two processes race to create the token, only
        // one of them succeeds in renaming its file.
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

//! Hashes a file while it is being written.

use std::io::{self, Write};

use sha2::{Digest, Sha256};

/// A writer that passes bytes on to another writer, and hashes them on the way.
pub struct Hashing<W>(pub W, pub Sha256);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .write(bytes)
            .inspect(|&count| self.1.update(&bytes[..count]))
    }

    /// Does nothing, because flushing would needlessly end a block in the ZIP compressor.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

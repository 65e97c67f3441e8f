//! Hashes a file while it is being written.

use std::io::{self, Write};

use sha2::{Digest, Sha256};

/// Passes bytes on, and hashes them.
pub struct Hashing<W>(pub W, pub Sha256);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .write(bytes)
            .inspect(|&count| self.1.update(&bytes[..count]))
    }

    /// A flush would end a block of the compressor for nothing.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

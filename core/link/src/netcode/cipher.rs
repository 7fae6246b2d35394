//! Keys, the two ciphers, and random bytes.

use core::fmt;

use chacha20poly1305::consts::{U16, U32};
use chacha20poly1305::{AeadInOut, KeyInit, XChaCha20Poly1305, aead};

#[cfg(target_arch = "x86_64")]
use super::quick as counting_cipher;

pub const TAG_BYTES: usize = 16;

/// What a server or a backend must keep to itself. It cannot be cloned, since no two may share
/// their entropy.
pub struct Secrets {
    pub(crate) key: Key,
    pub(crate) entropy: [u8; 32],
}

impl Secrets {
    /// For a backend and its servers, which share `private_key`.
    ///
    /// `entropy` must come from the system's secure generator, and **be new on every start**: every
    /// session key is drawn from it.
    pub const fn shared(private_key: [u8; 32], entropy: [u8; 32]) -> Self {
        Self {
            key: Key(private_key),
            entropy,
        }
    }

    /// For a server that mints its own invitations. Its private key is drawn from `entropy`, which
    /// must be as for [`shared`](Self::shared).
    pub fn standalone(entropy: [u8; 32]) -> Self {
        let mut source = Entropy::new(entropy, u64::MAX);
        Self::shared(source.bytes(), source.bytes())
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secrets(..)")
    }
}

#[derive(Clone, Copy)]
pub struct Key(pub [u8; 32]);

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Key(..)")
    }
}

/// A nonce that counts, or one that is long enough to be random.
#[derive(Clone, Copy)]
pub enum Nonce<'a> {
    Sequence(u64),
    Random(&'a [u8; 24]),
}

/// Four zeros come first, as in the reference implementation.
fn counting(sequence: u64) -> chacha20poly1305::Nonce {
    let mut nonce = [0; 12];
    nonce[4..].copy_from_slice(&sequence.to_le_bytes());
    nonce.into()
}

impl Key {
    /// Encrypts all of `buffer` but its last 16 bytes, and puts the tag in those.
    pub fn seal(&self, nonce: Nonce<'_>, associated: &[u8], buffer: &mut [u8]) {
        let (text, tag) = buffer.split_at_mut(buffer.len() - TAG_BYTES);
        tag.copy_from_slice(&match nonce {
            Nonce::Sequence(sequence) => {
                counting_cipher::seal(&self.0, &counting(sequence), associated, text)
            }
            Nonce::Random(nonce) => {
                seal_by::<XChaCha20Poly1305>(&self.0, nonce.into(), associated, text)
            }
        });
    }

    /// Undoes [`seal`](Self::seal), unless the bytes are not what it made.
    pub fn open<'a>(
        &self,
        nonce: Nonce<'_>,
        associated: &[u8],
        buffer: &'a mut [u8],
    ) -> Option<&'a [u8]> {
        let (text, tag) = buffer.split_last_chunk_mut::<TAG_BYTES>()?;
        let is_genuine = match nonce {
            Nonce::Sequence(sequence) => {
                counting_cipher::open(&self.0, &counting(sequence), associated, text, tag)
            }
            Nonce::Random(nonce) => {
                open_by::<XChaCha20Poly1305>(&self.0, nonce.into(), associated, text, tag)
            }
        };
        is_genuine.then_some(text)
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod counting_cipher {
    use chacha20poly1305::{ChaCha20Poly1305, Nonce};

    use super::TAG_BYTES;

    pub fn seal(
        key: &[u8; 32],
        nonce: &Nonce,
        associated: &[u8],
        text: &mut [u8],
    ) -> [u8; TAG_BYTES] {
        super::seal_by::<ChaCha20Poly1305>(key, nonce, associated, text)
    }

    pub fn open(
        key: &[u8; 32],
        nonce: &Nonce,
        associated: &[u8],
        text: &mut [u8],
        tag: &[u8; TAG_BYTES],
    ) -> bool {
        super::open_by::<ChaCha20Poly1305>(key, nonce, associated, text, tag)
    }
}

fn seal_by<C: KeyInit<KeySize = U32> + AeadInOut<TagSize = U16>>(
    key: &[u8; 32],
    nonce: &aead::Nonce<C>,
    associated: &[u8],
    text: &mut [u8],
) -> [u8; TAG_BYTES] {
    let tag = C::new(key.into()).encrypt_inout_detached(nonce, associated, text.into());
    tag.expect("only a text of 256 GiB is refused").into()
}

fn open_by<C: KeyInit<KeySize = U32> + AeadInOut<TagSize = U16>>(
    key: &[u8; 32],
    nonce: &aead::Nonce<C>,
    associated: &[u8],
    text: &mut [u8],
    tag: &[u8; TAG_BYTES],
) -> bool {
    let opened =
        C::new(key.into()).decrypt_inout_detached(nonce, associated, text.into(), tag.into());
    opened.is_ok()
}

/// Stretches a secret seed into as many random bytes as are needed: the cipher's key stream.
#[derive(Debug)]
pub struct Entropy {
    key: Key,
    context: u64,
    drawn: u64,
}

impl Entropy {
    /// A seed that is used twice by mistake still gives other bytes in another context.
    pub const fn new(seed: [u8; 32], context: u64) -> Self {
        Self {
            key: Key(seed),
            context,
            drawn: 0,
        }
    }

    /// Up to 32 bytes.
    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        const { assert!(N <= 32) };
        let mut stream = [0; 32 + TAG_BYTES];
        let words = [self.context, self.drawn, 0].map(u64::to_le_bytes);
        let nonce = core::array::from_fn(|index| words.as_flattened()[index]);
        self.key.seal(Nonce::Random(&nonce), &[], &mut stream);
        self.drawn += 1;
        core::array::from_fn(|index| stream[index])
    }

    pub fn number(&mut self) -> u64 {
        u64::from_le_bytes(self.bytes())
    }
}

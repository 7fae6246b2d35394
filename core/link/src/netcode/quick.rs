//! ChaCha20-Poly1305 (RFC 8439) for packets on x86-64, where `chacha20poly1305` is slow on short texts.
//!
//! Unless the whole build is for AVX2, that crate's Poly1305 takes over a microsecond to start and finish.
//! Here its arithmetic is `fiat-crypto`'s, which is proved correct and takes constant time. The key stream
//! is `chacha20`'s, drawn only in fours of blocks, since four cost about as much as one.

use chacha20::cipher::{KeyIvInit, StreamCipher};
use chacha20::{ChaCha20, Nonce};
use ctutils::CtEq;
use fiat_crypto::poly1305_64::{
    self as field, fiat_poly1305_loose_field_element as Loose,
    fiat_poly1305_tight_field_element as Tight,
};

use super::cipher::TAG_BYTES;

const BLOCK_BYTES: usize = 64;
const BATCH_BYTES: usize = 4 * BLOCK_BYTES;
/// The bits of Poly1305's multiplier that its key may set.
const CLAMP: u128 = 0x0fff_fffc_0fff_fffc_0fff_fffc_0fff_ffff;

/// Encrypts `text`, and gives its tag.
pub fn seal(key: &[u8; 32], nonce: &Nonce, associated: &[u8], text: &mut [u8]) -> [u8; TAG_BYTES] {
    let mut stream = Stream::new(key, nonce);
    let one_time = stream.one_time_key();
    stream.apply(text);
    authenticate(one_time, associated, text)
}

/// Decrypts `text` if `tag` is its tag, and says whether it was.
pub fn open(
    key: &[u8; 32],
    nonce: &Nonce,
    associated: &[u8],
    text: &mut [u8],
    tag: &[u8; TAG_BYTES],
) -> bool {
    let mut stream = Stream::new(key, nonce);
    let expected = authenticate(stream.one_time_key(), associated, text);
    let is_genuine = expected.ct_eq(tag).to_bool();
    if is_genuine {
        stream.apply(text);
    }
    is_genuine
}

struct Stream {
    cipher: ChaCha20,
    batch: [u8; BATCH_BYTES],
}

impl Stream {
    #[inline]
    fn new(key: &[u8; 32], nonce: &Nonce) -> Self {
        let mut stream = Self {
            cipher: ChaCha20::new(key.into(), nonce),
            batch: [0; BATCH_BYTES],
        };
        stream.cipher.write_keystream(&mut stream.batch);
        stream
    }

    /// The start of the first block, which encrypts nothing.
    fn one_time_key(&self) -> [u128; 2] {
        let (words, _) = self.batch.as_chunks();
        [words[0], words[1]].map(u128::from_le_bytes)
    }

    fn apply(&mut self, text: &mut [u8]) {
        let mix = |text: &mut [u8], stream: &[u8]| {
            for (byte, other) in text.iter_mut().zip(stream) {
                *byte ^= other;
            }
        };
        let (head, rest) = text.split_at_mut(text.len().min(BATCH_BYTES - BLOCK_BYTES));
        mix(head, &self.batch[BLOCK_BYTES..]);
        for part in rest.chunks_mut(BATCH_BYTES) {
            self.cipher.write_keystream(&mut self.batch);
            mix(part, &self.batch);
        }
    }
}

/// Poly1305 of the associated bytes and the text, each padded to whole words, and then of their lengths.
fn authenticate([multiplier, pad]: [u128; 2], associated: &[u8], text: &[u8]) -> [u8; TAG_BYTES] {
    let zero = element(0, false);
    let once = add(&element(multiplier & CLAMP, false), &zero);
    let twice = add(&multiply(&once, &once), &zero);
    let absorb = |sum: &Tight, word: [u8; 16], by: &Loose| {
        multiply(&add(sum, &element(u128::from_le_bytes(word), true)), by)
    };
    let mut sum = zero;
    for bytes in [associated, text] {
        let (words, tail) = bytes.as_chunks();
        let (pairs, odd) = words.as_chunks();
        // Each product waits for the one before it, so alternate words go to two sums.
        if let Some((&[last_even, last_odd], pairs)) = pairs.split_last() {
            let mut other = zero;
            for &[even, odd] in pairs {
                (sum, other) = (absorb(&sum, even, &twice), absorb(&other, odd, &twice));
            }
            let both = add(
                &absorb(&sum, last_even, &twice),
                &absorb(&other, last_odd, &once),
            );
            field::fiat_poly1305_carry(&mut sum, &both);
        }
        if let &[word] = odd {
            sum = absorb(&sum, word, &once);
        }
        if !tail.is_empty() {
            let mut word = [0; 16];
            word[..tail.len()].copy_from_slice(tail);
            sum = absorb(&sum, word, &once);
        }
    }
    let lengths = associated.len() as u128 | (text.len() as u128) << 64;
    let mut bytes = [0; 17];
    field::fiat_poly1305_to_bytes(&mut bytes, &absorb(&sum, lengths.to_le_bytes(), &once));
    let [low @ .., _] = bytes;
    u128::from_le_bytes(low).wrapping_add(pad).to_le_bytes()
}

/// A number with or without its bit 128, in limbs of 44, 43 and 43 bits.
#[inline(always)]
fn element(number: u128, has_top: bool) -> Tight {
    Tight([
        number as u64 & ((1 << 44) - 1),
        (number >> 44) as u64 & ((1 << 43) - 1),
        (number >> 87) as u64 | u64::from(has_top) << 41,
    ])
}

#[inline(always)]
fn add(a: &Tight, b: &Tight) -> Loose {
    let mut sum = Loose([0; 3]);
    field::fiat_poly1305_add(&mut sum, a, b);
    sum
}

#[inline(always)]
fn multiply(a: &Loose, b: &Loose) -> Tight {
    let mut product = Tight([0; 3]);
    field::fiat_poly1305_carry_mul(&mut product, a, b);
    product
}

#[cfg(test)]
mod tests {
    use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit};
    use sinew_math::Random;

    use super::*;

    fn noise<const N: usize>(random: &mut Random) -> [u8; N] {
        core::array::from_fn(|_| random.below(256) as u8)
    }

    #[test]
    fn every_length_is_sealed_as_the_plain_cipher_seals_it_and_no_changed_bit_is_opened() {
        let random = &mut Random::new(1);
        for length in 0..1_300 {
            let (key, nonce, associated) =
                (noise(random), noise(random).into(), noise::<70>(random));
            let (plain, associated) = (noise::<1_300>(random), &associated[..length % 71]);
            let [mut expected, mut text] = [plain; 2];
            let (expected, text) = (&mut expected[..length], &mut text[..length]);
            let tag = seal(&key, &nonce, associated, text);
            let expected_tag = ChaCha20Poly1305::new(&key.into())
                .encrypt_inout_detached(&nonce, associated, expected.into())
                .unwrap();
            assert_eq!((&*text, tag), (&*expected, expected_tag.into()));

            let mut forged = tag;
            forged[length / 8 % TAG_BYTES] ^= 1 << (length % 8);
            assert!(!open(&key, &nonce, associated, text, &forged));
            assert_eq!(text, expected);
            assert!(open(&key, &nonce, associated, text, &tag));
            assert_eq!(text, &plain[..length]);
        }
    }

    /// Random keys never reach the carries that these do.
    #[test]
    fn the_largest_and_smallest_words_give_the_tags_of_the_plain_poly1305() {
        use poly1305::universal_hash::UniversalHash;

        let keys = [0, 1, 2, 1 << 64, 1 << 123, u128::MAX];
        for (multiplier, pad) in keys.into_iter().flat_map(|it| [(it, 0), (it, u128::MAX)]) {
            let key = [multiplier, pad].map(u128::to_le_bytes);
            for (length, byte) in (0..200).flat_map(|it| [(it, 0), (it, 0xfb), (it, 0xff)]) {
                let text = &[byte; 200][..length];
                let mut plain = poly1305::Poly1305::new_from_slice(key.as_flattened()).unwrap();
                plain.update_padded(text);
                plain.update_padded(&((length as u128) << 64).to_le_bytes());
                assert_eq!(plain.finalize(), authenticate([multiplier, pad], &[], text));
            }
        }
    }
}

//! What a device is opened with, how that is chosen, and how its samples are written.

use std::ops::RangeInclusive;

use cpal::{BufferSize, SupportedBufferSize, SupportedStreamConfigRange as Offer};

use crate::DeviceConfig;

/// The rates that a device is opened at.
const RATES: RangeInclusive<u32> = 1000..=768_000;

/// The frames that are asked for in a callback.
const BUFFERS: RangeInclusive<u32> = 16..=16_384;

/// What a device was opened with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Format {
    /// Frames a second.
    pub rate: u32,
    /// The samples in a frame.
    pub channels: usize,
    /// What each is.
    pub sample_format: SampleFormat,
}

macro_rules! sample_formats {
    ($($name:ident $bits:literal $kind:literal,)*) => {
        /// What a device's samples are. Of those that it takes, the first listed here is chosen.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum SampleFormat {
            $(#[doc = concat!("A ", $bits, "-bit ", $kind, ".")] $name,)*
        }

        impl SampleFormat {
            fn from_cpal(format: cpal::SampleFormat) -> Option<Self> {
                match format {
                    $(cpal::SampleFormat::$name => Some(Self::$name),)*
                    _ => None,
                }
            }

            pub(crate) fn to_cpal(self) -> cpal::SampleFormat {
                match self {
                    $(Self::$name => cpal::SampleFormat::$name,)*
                }
            }
        }
    };
}

sample_formats! {
    F32 32 "float",
    F64 64 "float",
    I32 32 "signed integer",
    U32 32 "unsigned integer",
    I24 24 "signed integer, in the low bits of 32",
    U24 24 "unsigned integer, in the low bits of 32",
    I64 64 "signed integer",
    U64 64 "unsigned integer",
    I16 16 "signed integer",
    U16 16 "unsigned integer",
    I8 8 "signed integer",
    U8 8 "unsigned integer",
}

impl SampleFormat {
    /// Overwrites `bytes` with `samples`, in the processor's byte order.
    pub(crate) fn write(self, samples: &[f32], bytes: &mut [u8]) {
        match self {
            Self::F32 => write(samples, bytes, f32::to_ne_bytes),
            Self::F64 => write(samples, bytes, |it| f64::from(it).to_ne_bytes()),
            Self::I8 => write(samples, bytes, |it| (signed(it, 8) as i8).to_ne_bytes()),
            Self::I16 => write(samples, bytes, |it| (signed(it, 16) as i16).to_ne_bytes()),
            Self::I24 => write(samples, bytes, |it| (signed(it, 24) as i32).to_ne_bytes()),
            Self::I32 => write(samples, bytes, |it| (signed(it, 32) as i32).to_ne_bytes()),
            Self::I64 => write(samples, bytes, |it| signed(it, 64).to_ne_bytes()),
            Self::U8 => write(samples, bytes, |it| (unsigned(it, 8) as u8).to_ne_bytes()),
            Self::U16 => write(samples, bytes, |it| (unsigned(it, 16) as u16).to_ne_bytes()),
            Self::U24 => write(samples, bytes, |it| (unsigned(it, 24) as u32).to_ne_bytes()),
            Self::U32 => write(samples, bytes, |it| (unsigned(it, 32) as u32).to_ne_bytes()),
            Self::U64 => write(samples, bytes, |it| unsigned(it, 64).to_ne_bytes()),
        }
    }
}

fn write<const SIZE: usize>(samples: &[f32], bytes: &mut [u8], encode: impl Fn(f32) -> [u8; SIZE]) {
    for (bytes, &sample) in bytes.as_chunks_mut().0.iter_mut().zip(samples) {
        *bytes = encode(sample);
    }
}

/// Rounds, and saturates. cpal's own conversions truncate, and take 1 beyond the range of 24 bits.
#[inline]
fn signed(sample: f32, bits: u32) -> i64 {
    let (scale, most) = (1_u64 << (bits - 1), i64::MAX >> (64 - bits));
    ((f64::from(sample) * scale as f64).round() as i64).clamp(!most, most)
}

#[inline]
fn unsigned(sample: f32, bits: u32) -> u64 {
    (1_u64 << (bits - 1)).wrapping_add_signed(signed(sample, bits))
}

/// Of what a device offers and the options allow, what loses least of a mix with this rate and these
/// channels. The error says what the device does not take.
pub(crate) fn choose(
    offers: impl Iterator<Item = Offer>,
    options: &DeviceConfig,
    rate: u32,
    channels: usize,
) -> Result<(Format, BufferSize), String> {
    let nearest = |offer: Offer| {
        let wanted = options.rate.unwrap_or(rate);
        let format = Format {
            rate: (wanted.max(offer.min_sample_rate())).min(offer.max_sample_rate()),
            channels: offer.channels().into(),
            sample_format: SampleFormat::from_cpal(offer.sample_format())?,
        };
        let is_usable = format.channels > 0 && RATES.contains(&format.rate);
        is_usable.then_some((format, buffer_size(options.buffer, *offer.buffer_size())))
    };
    let mut formats: Vec<_> = offers.filter_map(nearest).collect();
    let mut require = |fits: &dyn Fn(&Format) -> bool, what: String| {
        formats.retain(|(format, _)| fits(format));
        if formats.is_empty() {
            Err(what)
        } else {
            Ok(())
        }
    };
    if let Some(rate) = options.rate {
        require(&|it| it.rate == rate, format!("{rate} Hz"))?;
    }
    if let Some(count) = options.channels {
        require(&|it| it.channels == count, format!("{count} channels"))?;
    }
    if let Some(kind) = options.sample_format {
        require(&|it| it.sample_format == kind, format!("{kind:?} samples"))?;
    }
    let loss = |(it, _): &(Format, BufferSize)| {
        (
            (it.channels < channels, it.channels.abs_diff(channels)),
            (it.rate < rate, it.rate.abs_diff(rate)),
            it.sample_format,
        )
    };
    (formats.into_iter().min_by_key(loss)).ok_or_else(|| "PCM samples at 1 to 768 kHz".into())
}

fn buffer_size(wanted: Option<u32>, offered: SupportedBufferSize) -> BufferSize {
    match (wanted, offered) {
        (Some(frames), SupportedBufferSize::Range { min, max }) => {
            let frames = frames.clamp(*BUFFERS.start(), *BUFFERS.end());
            BufferSize::Fixed(frames.max(min).min(max))
        }
        _ => BufferSize::Default,
    }
}

#[cfg(test)]
mod tests {
    use cpal::SampleFormat::{DsdU8, F32, I16, I32};

    use super::*;

    #[test]
    fn channels_count_before_the_rate_and_the_rate_before_the_samples() {
        let chosen = |offers: &[(u16, u32, cpal::SampleFormat)]| {
            let offers = offers.iter().map(|&(channels, rate, format)| {
                Offer::new(channels, rate, rate, SupportedBufferSize::Unknown, format)
            });
            let (it, _) = choose(offers, &DeviceConfig::default(), 48_000, 2).ok()?;
            Some((it.channels as u16, it.rate, it.sample_format.to_cpal()))
        };
        let best_first = [
            (2, 48_000, F32),
            (2, 48_000, I32),
            (2, 48_000, I16),
            (2, 96_000, F32),
            (2, 44_100, F32),
            (2, 8000, F32),
            (6, 48_000, F32),
            (8, 48_000, F32),
            (1, 48_000, F32),
        ];
        for (index, &best) in best_first.iter().enumerate() {
            let offers: Vec<_> = best_first[index..].iter().rev().copied().collect();
            assert_eq!(chosen(&offers), Some(best));
        }
        assert_eq!(chosen(&[(2, 48_000, DsdU8), (0, 48_000, F32)]), None);
    }

    /// ALSA has no such formats, so no device in the other tests can show them.
    #[test]
    fn integers_of_64_bits_saturate() {
        let (samples, mut bytes) = ([-2.0, -1.0, 0.0, 0.5, 1.0], [[0; 8]; 5]);
        SampleFormat::I64.write(&samples, bytes.as_flattened_mut());
        let signed = [i64::MIN, i64::MIN, 0, 1 << 62, i64::MAX];
        assert_eq!(bytes.map(i64::from_ne_bytes), signed);
        SampleFormat::U64.write(&samples, bytes.as_flattened_mut());
        let unsigned = [0, 0, 1 << 63, 3 << 62, u64::MAX];
        assert_eq!(bytes.map(u64::from_ne_bytes), unsigned);
    }
}

//! Brings the mix to a device's rate, channels and samples, in callbacks of any size.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters, WindowFunction};

use crate::queues::Renderer;
use crate::speakers::{Order, Routing};
use crate::{Format, SampleFormat};

/// The device's frames that are converted at a time. The mixer's blocks end on multiples of it, so at
/// the mixer's own rate it adds no latency.
const CHUNK: usize = 64;

/// The resampler's taps, as counted at the lower of the two rates, and the most at the mixer's.
const TAPS: f64 = 128.0;
const MAX_TAPS: f64 = 2048.0;
const WINDOW: WindowFunction = WindowFunction::Blackman2;

/// All of its memory is set aside when it is made.
pub(crate) struct Converter {
    resampling: Option<Resampling>,
    routing: Routing,
    sample_format: SampleFormat,
    /// A chunk at the device's rate: in the mixer's channels, in the device's, and as its bytes.
    mixed: Vec<f32>,
    routed: Vec<f32>,
    bytes: Vec<u8>,
    /// How many of the bytes have been given out.
    taken: usize,
}

impl Converter {
    /// From a mixer with this rate and these channels.
    pub fn new(rate: u32, channels: usize, to: Format, order: Order) -> Result<Self, String> {
        let resampling = (rate != to.rate).then(|| Resampling::new(rate, to.rate, channels));
        let size = CHUNK * to.channels * to.sample_format.to_cpal().sample_size();
        Ok(Self {
            resampling: resampling.transpose()?,
            routing: Routing::new(channels, to.channels, order),
            sample_format: to.sample_format,
            mixed: vec![0.0; CHUNK * channels],
            routed: vec![0.0; CHUNK * to.channels],
            bytes: vec![0; size],
            taken: size,
        })
    }

    /// Overwrites `output` with the next bytes for the device.
    pub fn fill(&mut self, renderer: &mut Renderer, mut output: &mut [u8]) {
        while !output.is_empty() {
            if self.taken == self.bytes.len() {
                self.convert_chunk(renderer);
            }
            let ready = &self.bytes[self.taken..];
            let (now, later) = output.split_at_mut(output.len().min(ready.len()));
            now.copy_from_slice(&ready[..now.len()]);
            self.taken += now.len();
            output = later;
        }
    }

    fn convert_chunk(&mut self, renderer: &mut Renderer) {
        match &mut self.resampling {
            None => renderer.render(&mut self.mixed),
            Some(resampling) => {
                if resampling.render(renderer, &mut self.mixed).is_none() {
                    self.mixed.fill(0.0);
                }
            }
        }
        self.routing.apply(&self.mixed, &mut self.routed);
        self.sample_format.write(&self.routed, &mut self.bytes);
        self.taken = 0;
    }
}

struct Resampling {
    resampler: Async<f32>,
    input: Vec<f32>,
}

impl Resampling {
    fn new(from: u32, to: u32, channels: usize) -> Result<Self, String> {
        let ratio = f64::from(to) / f64::from(from);
        let taps = (TAPS / ratio).clamp(TAPS, MAX_TAPS) as usize;
        let mut filter = SincInterpolationParameters::new(taps, WINDOW);
        // Left to itself, rubato counts the taps at the higher rate, and lets aliases through.
        filter.f_cutoff = Some(rubato::calculate_cutoff(TAPS as usize, WINDOW));
        let resampler = Async::new_sinc(ratio, 1.0, &filter, CHUNK, channels, FixedAsync::Output)
            .map_err(|error| error.to_string())?;
        let input = vec![0.0; resampler.input_frames_max() * channels];
        Ok(Self { resampler, input })
    }

    /// Overwrites a chunk. It fails only if the resampler asks for more than it said it would.
    fn render(&mut self, renderer: &mut Renderer, output: &mut [f32]) -> Option<()> {
        let (frames, channels) = (self.resampler.input_frames_next(), renderer.channels());
        let input = self.input.get_mut(..frames * channels)?;
        renderer.render(input);
        let input = InterleavedSlice::new(input, channels, frames).ok()?;
        let mut output = InterleavedSlice::new_mut(output, channels, CHUNK).ok()?;
        let done = (self.resampler).process_into_buffer(&input, &mut output, None);
        done.ok().map(drop)
    }
}

#[cfg(test)]
mod tests {
    use sinew_audio::{Bank, Config, Engine, Event, Notice, Sound};

    use super::*;
    use crate::queues::connect;

    #[test]
    fn a_callback_neither_allocates_nor_frees_and_full_queues_lose_nothing() {
        for rate in [48_000, 44_100] {
            let (mut game, mixer) = Engine::new(Config::default()).unwrap().split();
            let (mut queues, mut renderer) = connect(mixer);
            let format = Format {
                rate,
                channels: 6,
                sample_format: SampleFormat::I16,
            };
            let mut converter = Converter::new(48_000, 2, format, Order::Alsa).unwrap();
            let mut bytes = vec![0; 682 * 12];
            let sound = || Sound::new(48_000, 1, &[0.1; 64]).unwrap();
            let bank = Bank::new().with_event(Event::sample("hum").with_looping(true));
            game.load_sound("hum", sound()).unwrap();
            game.set_bank(&bank).unwrap();
            let voices: Vec<_> = (0..2000).map(|_| game.play("hum").unwrap()).collect();
            for update in 0..8 {
                if update == 1 {
                    // Their endings, and the sounds that these replace, overfill the way back.
                    game.stop_all(0.0).unwrap();
                    for _ in 0..40_000 {
                        game.load_sound("spare", sound()).unwrap();
                    }
                    game.request_status().unwrap();
                }
                queues.exchange(&mut game);
                let counts =
                    allocation_counter::measure(|| converter.fill(&mut renderer, &mut bytes));
                assert_eq!((counts.count_total, counts.count_current), (0, 0));
            }
            assert!(game.status().is_some());
            let notices = std::iter::from_fn(|| game.next_notice());
            let ended = notices.filter_map(|notice| match notice {
                Notice::Ended { voice, .. } => Some(voice),
                _ => None,
            });
            let mut ended: Vec<_> = ended.collect();
            ended.sort();
            assert_eq!(ended, voices);
        }
    }
}
